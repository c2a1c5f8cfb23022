package javalspmcp;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/**
 * What instrumented code calls. Each thing that a test can use has a name and a number. What runs inside a scope, such
 * as a static initializer, is also noted for that scope, since later tests enjoy its result without running it.
 */
public final class Probe {

    private static final boolean[] SEEN = new boolean[1 << 20];
    private static final List<String> NAMES = new ArrayList<>();
    private static final Map<String, Integer> IDS = new HashMap<>();
    private static final Map<Integer, Scope> SCOPES = new ConcurrentHashMap<>();
    private static final AtomicInteger OPEN = new AtomicInteger();
    private static final ThreadLocal<Deque<Scope>> STACK = ThreadLocal.withInitial(ArrayDeque::new);

    /** The test did something that cannot be followed. */
    static final int UNKNOWN = idOf("?");

    /** The scope that every test inherits. */
    private static final Scope SHARED = scope(idOf("*"));

    private static int namesSent;

    private Probe() {}

    public static synchronized int idOf(String name) {
        if (!IDS.containsKey(name) && NAMES.size() < SEEN.length) {
            IDS.put(name, NAMES.size());
            NAMES.add(name);
        }
        return IDS.getOrDefault(name, UNKNOWN);
    }

    /** Short enough for the JVM to inline. */
    public static void hit(int id) {
        if (!SEEN[id] || OPEN.get() > 0) {
            note(id);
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
        if (STACK.get().isEmpty()) {
            SHARED.add(id);
        }
    }

    private static Scope scope(int id) {
        Scope known = SCOPES.get(id);
        return known != null ? known : SCOPES.computeIfAbsent(id, key -> new Scope());
    }

    /** What was used since the last call, with the names and the members of scopes that are new. */
    static synchronized Json take() {
        List<Integer> ids = new ArrayList<>();
        for (int id = 0; id < NAMES.size(); id++) {
            if (SEEN[id]) {
                SEEN[id] = false;
                ids.add(id);
            }
        }
        Map<Integer, List<Integer>> scopes = new HashMap<>();
        SCOPES.forEach((id, scope) -> scopes.put(id, scope.takeNews()));
        List<String> names = new ArrayList<>(NAMES.subList(namesSent, NAMES.size()));
        namesSent = NAMES.size();
        return new Json().with("names", names).with("ids", ids).with("scopes", scopes);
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

        synchronized List<Integer> takeNews() {
            List<Integer> taken = news.isEmpty() ? null : news.stream().boxed().collect(Collectors.toList());
            news.clear();
            return taken;
        }
    }
}
