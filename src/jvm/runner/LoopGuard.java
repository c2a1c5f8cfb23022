package javalspmcp;

import java.lang.management.ManagementFactory;

/**
 * Ends a mutant's endless loop without ending the JVM. The mutated class calls `tick` in each method and each loop.
 * Once a thread has computed for too long within one test, every tick throws. The limit is on processor time, so a
 * busy machine does not make a mutant look endless.
 */
public final class LoopGuard {

    /** Reading a thread's processor time is slow at first, so it starts only after this long in one test. */
    private static final long GRACE_NANOS = 50_000_000;

    /** The start of the test that the thread last ticked in, and the thread's processor time then. */
    private static final ThreadLocal<long[]> FIRST_READING = ThreadLocal.withInitial(() -> new long[2]);

    private static int ticks;
    private static volatile long limitNanos;
    private static volatile long testStart;
    private static volatile boolean hasLooped;
    private static volatile boolean wasMutantRun;

    private LoopGuard() {}

    static void begin(long limitMs) {
        limitNanos = limitMs * 1_000_000;
        hasLooped = false;
        wasMutantRun = false;
        nextTest();
    }

    static void nextTest() {
        testStart = System.nanoTime();
    }

    static boolean hasLooped() {
        return hasLooped;
    }

    static boolean wasMutantRun() {
        return wasMutantRun;
    }

    /** The mutated method calls this first. */
    public static void enterMutant() {
        if (!wasMutantRun) {
            wasMutantRun = true;
        }
    }

    public static void tick() {
        if ((++ticks & 0x3FF) == 0 || hasLooped) {
            check();
        }
    }

    private static void check() {
        long start = testStart;
        if (!hasLooped && System.nanoTime() - start > GRACE_NANOS) {
            long now = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            long[] first = FIRST_READING.get();
            if (first[0] != start) {
                first[0] = start;
                first[1] = now;
            }
            if (now - first[1] > limitNanos) {
                hasLooped = true;
            }
        }
        if (hasLooped) {
            throw new Error("The mutant does not come to an end.");
        }
    }
}
