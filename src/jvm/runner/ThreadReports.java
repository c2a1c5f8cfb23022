package javalspmcp;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Sends thread dumps, and notices a deadlock that holds up the run. Some tests make threads deadlock on purpose and
 * go on, so a deadlock counts only if the thread that runs the tests is in it, or has waited in one place without a
 * time limit ever since it formed.
 */
final class ThreadReports {

    private static final long INTERVAL_MS = 1000;
    private static final int CHECKS_BEFORE_REPORT = 3;

    private final Thread main = Thread.currentThread();
    private final Set<Long> known = new HashSet<>();
    private int checksWhileStuck;
    private long waitsOfMain;

    private ThreadReports() {}

    /** Must be called on the main thread. */
    static void watch(BooleanSupplier isDumpWanted) {
        ThreadReports reports = new ThreadReports();
        Lifeline.startOutsideTests("deadlock detector", () -> reports.poll(isDumpWanted));
    }

    private void poll(BooleanSupplier isDumpWanted) {
        while (true) {
            try {
                Thread.sleep(INTERVAL_MS);
                if (isDumpWanted.getAsBoolean() || isStuck()) {
                    send(isDumpWanted.getAsBoolean() ? "threads" : "deadlock");
                    return;
                }
            } catch (InterruptedException | OutOfMemoryError causedByATest) {
                continue;
            } catch (LinkageError | SecurityException hasNoManagementApi) {
                return;
            }
        }
    }

    private boolean isStuck() {
        if (main.getState() == Thread.State.RUNNABLE || main.getState() == Thread.State.TIMED_WAITING) {
            checksWhileStuck = 0;
            return false;
        }
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        Set<Long> deadlocked = deadlocked(bean);
        boolean isNew = known.addAll(deadlocked);
        ThreadInfo info = bean.getThreadInfo(main.getId());
        // A program's main thread may have ended, and then only the deadlocked threads keep the JVM alive.
        long waits = info == null ? 0 : info.getWaitedCount() + info.getBlockedCount();
        boolean goesOn = checksWhileStuck > 0 && waits == waitsOfMain && !deadlocked.isEmpty();
        checksWhileStuck = goesOn ? checksWhileStuck + 1 : isNew ? 1 : 0;
        waitsOfMain = waits;
        boolean isHopeless = deadlocked.contains(main.getId()) && main.getState() == Thread.State.BLOCKED;
        return isHopeless || (checksWhileStuck >= CHECKS_BEFORE_REPORT && !hasTestTimeout());
    }

    /** JUnit 5 interrupts a test with @Timeout from this thread, after which the other tests run. */
    private static boolean hasTestTimeout() {
        return Thread.getAllStackTraces()
            .keySet()
            .stream()
            .anyMatch(each -> each.getName().contains("timeout-watcher") && each.getState() != Thread.State.WAITING);
    }

    /** A thread that waits for a lock with a time limit will get out of its deadlock. */
    private static Set<Long> deadlocked(ThreadMXBean bean) {
        Set<Long> ids = new HashSet<>();
        long[] found = bean.findDeadlockedThreads();
        for (ThreadInfo each : found == null ? new ThreadInfo[0] : bean.getThreadInfo(found)) {
            if (each == null || each.getThreadState() == Thread.State.TIMED_WAITING) {
                return new HashSet<>();
            }
            ids.add(each.getThreadId());
        }
        return ids;
    }

    /** The kind is "threads" or "deadlock". The daemon ends the JVM after either. */
    static void send(String kind) {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        Set<Long> deadlocked = deadlocked(bean);
        List<Json> threads = new ArrayList<>();
        Arrays.stream(bean.dumpAllThreads(false, false)).forEach(each ->
            threads.add(
                new Json()
                    .with("name", each.getThreadName())
                    .with("state", each.getThreadState())
                    .with("lock", each.getLockName())
                    .with("owner", each.getLockOwnerName())
                    .with("isDeadlocked", deadlocked.contains(each.getThreadId()))
                    .with("frames", Errors.frames(each.getStackTrace()))
            )
        );
        Runner.conclude();
        Events.send(kind, new Json().with("threads", threads).with("output", Output.take()));
    }
}
