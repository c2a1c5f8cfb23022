package javalspmcp;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What instrumented code calls. Each thing that a test can use has a name and a number. What runs inside a scope, such
 * as a static initializer, is also noted for that scope, since later tests enjoy its result without running it.
 */
public final class Probe {

    private static final boolean[] SEEN = new boolean[1 << 20];
    /** The lock of SharedState guards it. */
    private static final BitSet USED_IN_PERIOD = new BitSet();
    private static final List<String> NAMES = new ArrayList<>();
    private static final Map<String, Integer> IDS = new ConcurrentHashMap<>();
    private static final Map<Integer, Scope> SCOPES = new ConcurrentHashMap<>();
    private static final Set<Integer> UNWATCHED = ConcurrentHashMap.newKeySet();
    private static final AtomicInteger OPEN = new AtomicInteger();
    private static final ThreadLocal<Deque<Scope>> STACK = ThreadLocal.withInitial(ArrayDeque::new);

    /** The test did something that cannot be followed. */
    static final int UNKNOWN = idOf("?");

    /** The scope that every test inherits. */
    private static final Scope SHARED = scope(idOf("*"));

    private static int namesSent;

    private Probe() {}

    public static int idOf(String name) {
        Integer known = IDS.get(name);
        return known != null ? known : register(name);
    }

    private static synchronized int register(String name) {
        if (!IDS.containsKey(name) && NAMES.size() < SEEN.length) {
            IDS.put(name, NAMES.size());
            NAMES.add(name);
        }
        return IDS.getOrDefault(name, UNKNOWN);
    }

    static synchronized String nameOf(int id) {
        return NAMES.get(id);
    }

    /** Gives what was used since the last call, and keeps it for the period's report. */
    static BitSet endSegment() {
        BitSet used = new BitSet();
        for (int id = IDS.size() - 1; id >= 0; id--) {
            if (SEEN[id]) {
                SEEN[id] = false;
                used.set(id);
            }
        }
        USED_IN_PERIOD.or(used);
        return used;
    }

    /** Short enough for the JVM to inline. */
    public static void hit(int id) {
        if (!SEEN[id] || OPEN.get() > 0) {
            note(id);
        }
    }

    /** Called after code has read or written a static field. */
    public static void field(Class<?> owner, int id) {
        if (!SEEN[id] || OPEN.get() > 0) {
            note(id);
            SharedState.resolve(owner, id);
        }
    }

    private static void note(int id) {
        SEEN[id] = true;
        Scope scope = STACK.get().peek();
        if (scope != null) {
            scope.add(id);
        }
    }

    public static void enter(int id) {
        hit(id);
        STACK.get().push(scope(id));
        OPEN.incrementAndGet();
    }

    public static void leave() {
        if (STACK.get().poll() != null) {
            OPEN.decrementAndGet();
        }
    }

    /** For what a library may keep for later tests. */
    static void share(int id) {
        hit(id);
        SHARED.add(id);
    }

    static boolean isShared(int id) {
        return SHARED.has(id);
    }

    /** Has whoever uses the first name from now on inherit the second. */
    static void inherit(int scope, int member) {
        scope(scope).add(member);
    }

    /** For state that cannot be watched. Every period that uses it counts as having changed it. */
    static void changesWhenUsed(int id) {
        UNWATCHED.add(id);
    }

    /** From now on no record is complete. The daemon shows the cause. */
    static void fail(String cause) {
        idOf("#failed " + cause);
        SHARED.add(UNKNOWN);
    }

    private static Scope scope(int id) {
        Scope known = SCOPES.get(id);
        return known != null ? known : SCOPES.computeIfAbsent(id, key -> new Scope());
    }

    /**
     * Ends a period. Gives what was used in it, with the names and the members of scopes that are new. It may wait for
     * a class's initializer, so it does not hold the lock that probes take.
     */
    static Json take() {
        synchronized (SharedState.class) {
            FileProbe.endPeriod();
            int period = SharedState.endPeriod();
            UNWATCHED.stream().filter(USED_IN_PERIOD::get).forEach(id -> inherit(id, period));
            List<Integer> ids = new ArrayList<>();
            USED_IN_PERIOD.stream().forEach(ids::add);
            USED_IN_PERIOD.clear();
            ids.forEach(id -> inherit(period, id));
            Map<Integer, List<Integer>> scopes = new HashMap<>();
            SCOPES.forEach((id, scope) -> scopes.put(id, scope.takeNews()));
            return new Json().with("names", takeNames()).with("ids", ids).with("scopes", scopes);
        }
    }

    private static synchronized List<String> takeNames() {
        List<String> names = new ArrayList<>(NAMES.subList(namesSent, NAMES.size()));
        namesSent = NAMES.size();
        return names;
    }

    private static final class Scope {

        private final BitSet members = new BitSet();
        private final BitSet news = new BitSet();

        synchronized void add(int id) {
            if (!members.get(id)) {
                members.set(id);
                news.set(id);
            }
        }

        synchronized boolean has(int id) {
            return members.get(id);
        }

        synchronized List<Integer> takeNews() {
            List<Integer> taken = news.isEmpty() ? null : new ArrayList<>();
            for (int id = news.nextSetBit(0); id >= 0; id = news.nextSetBit(id + 1)) {
                taken.add(id);
            }
            news.clear();
            return taken;
        }
    }
}
