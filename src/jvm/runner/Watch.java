package javalspmcp;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;

/** What the code calls that the daemon plants in a run's copy of a source. Each watch goes by its number. */
public final class Watch {

    private static final int ROOM = 300;
    private static final List<Watch> ALL = new ArrayList<>();

    /** The values of the hit under way. While there is one, what its expressions call is not watched. */
    private static final ThreadLocal<List<String>> VALUES = new ThreadLocal<>();

    private final long limit;
    private final AtomicLong reached = new AtomicLong();
    private final AtomicLong matched = new AtomicLong();
    private final AtomicLong undecided = new AtomicLong();
    private volatile String doubt;

    private Watch(long limit) {
        this.limit = limit;
    }

    /** An expression that has no value. */
    public interface Action {
        void run() throws Exception;
    }

    static void begin(List<String> limits) {
        for (String limit : limits) {
            ALL.add(new Watch(Long.parseLong(limit)));
        }
        if (!ALL.isEmpty()) {
            Runtime.getRuntime().addShutdownHook(new Thread(Watch::report));
        }
    }

    public static boolean enter(int id) {
        if (VALUES.get() != null || id >= ALL.size()) {
            return false;
        }
        VALUES.set(new ArrayList<>());
        ALL.get(id).reached.incrementAndGet();
        return true;
    }

    public static void leave() {
        VALUES.set(null);
    }

    /** The condition holds. Returns whether the values are still wanted. */
    public static boolean matches(int id) {
        return ALL.get(id).matched.incrementAndGet() <= ALL.get(id).limit;
    }

    /** The condition threw. */
    public static void doubt(int id, Throwable error) {
        if (ALL.get(id).undecided.incrementAndGet() == 1) {
            ALL.get(id).doubt = Values.show(error, ROOM, true);
        }
    }

    public static void add(Object value) {
        VALUES.get().add(Values.show(value, ROOM, true));
    }

    public static void fail(Throwable error) {
        VALUES.get().add("threw " + Values.show(error, ROOM, true));
    }

    public static void send(int id) {
        String thread = Thread.currentThread().getName();
        Events.send("hit", new Json().with("id", id).with("thread", thread).with("values", VALUES.get()));
    }

    /** The debugger has a breakpoint here, for a condition that holds or has thrown. */
    public static void halt(int id, Throwable error) {
        ALL.get(id).matched.incrementAndGet();
    }

    /** Marks the lambda that the debugger is to lift out of a class. It is never called. */
    public static void value(Callable<?> expression) {
        throw new UnsupportedOperationException();
    }

    public static void value(Action expression) {
        throw new UnsupportedOperationException();
    }

    static void report() {
        for (Watch each : ALL) {
            Json counts = new Json().with("reached", each.reached).with("matched", each.matched);
            counts.with("undecided", each.undecided).with("doubt", each.doubt);
            Events.send("tally", counts.with("id", ALL.indexOf(each)));
        }
    }
}
