package javalspmcp;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** What the code calls that the daemon plants in a run's copy of a source. Each watch goes by its number. */
public final class Watch {

    private static final int ROOM = 300;
    private static final List<Watch> ALL = new ArrayList<>();

    /** The values of the hit under way. While there is one, what its expressions call is not watched. */
    private static final ThreadLocal<List<String>> VALUES = new ThreadLocal<>();

    private static final ThreadLocal<Runnable> HALT = new ThreadLocal<>();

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

    /** Each is given by its limit and, for a field, its class and name. */
    static void begin(List<String> watches) {
        for (String watch : watches) {
            String[] words = watch.split(" ");
            ALL.add(new Watch(Long.parseLong(words[0])));
            if (words.length > 1) {
                FieldWatch.begin(ALL.size() - 1, words[1], words[2]);
            }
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
            ALL.get(id).doubt = Values.show(error, ROOM);
        }
    }

    public static void add(Object value) {
        VALUES.get().add(Values.show(value, ROOM));
    }

    public static void fail(Throwable error) {
        VALUES.get().add("threw " + Values.show(error, ROOM));
    }

    public static void send(int id) {
        Events.send("hit", hitOf(id));
    }

    /** The hit of a field's watch, with the stack that leads to the write. */
    public static void sendWrite(int id) {
        Events.send("hit", hitOf(id).with("frames", Errors.frames(new Throwable().getStackTrace())));
    }

    private static Json hitOf(int id) {
        return new Json().with("id", id).with("thread", Thread.currentThread().getName()).with("values", VALUES.get());
    }

    /** A write before the call of super(...), when no expression can use the object yet. */
    static void writtenEarly(int id, Object value) {
        if (enter(id)) {
            try {
                if (matches(id)) {
                    add(value);
                    sendWrite(id);
                }
            } finally {
                leave();
            }
        }
    }

    /** Runs a watch's statements from within an expression. `variables` are those that the lambda cannot capture. */
    public static boolean pass(Consumer<Object[]> statements, Object[] variables) {
        statements.accept(variables);
        Runnable halt = HALT.get();
        if (halt != null) {
            HALT.set(null);
            halt.run();
        }
        return true;
    }

    /** Halts once {@link #pass} has left the lambda, so that the stop is in the project's own frame. */
    public static void haltAfterPass(int id, Throwable error) {
        HALT.set(() -> halt(id, error));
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
