package javalspmcp;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/**
 * One run of some tests for mutation testing, up to the first failure. With a class file to replace, the tests run in
 * a new class loader, and the JVM takes further requests. Without one they run as usual, on the files in the copy.
 *
 * <p>Not every framework can be told to stop. So a trial has a thread of its own, which is parked for good when a test
 * has failed. A class that has something to tear down after all its tests gets to do that first.
 */
final class Trial {

    /** Parked threads keep their classes in memory, so a JVM serves only so many trials. */
    private static final int MOST_TRIALS = 300;
    private static final long MOST_HEAP_GROWTH = 512L << 20;
    private static final String TEAR_DOWN = "After(All|Class|Method|Groups|Test|Suite)";
    private static final Set<Thread> OURS = ConcurrentHashMap.newKeySet();
    private static final long FIRST_HEAP = Runtime.getRuntime().totalMemory();
    private static volatile Trial current;
    private static int served;

    private final Request request;
    private final CountDownLatch over = new CountDownLatch(1);
    private ClassLoader loader = ClassLoader.getSystemClassLoader();
    /** The top-level class in which a test has failed. */
    private volatile String failedIn;
    private volatile Throwable fatal;

    private Trial(Request request) {
        this.request = request;
    }

    /** Takes one request after another, until the daemon closes the pipe. */
    static void serve(Request first, BufferedReader control) throws IOException, InterruptedException {
        Output.capture();
        for (Request request = first; request != null; ) {
            thread("trial", new Trial(request)::supervise).start();
            String line = control.readLine();
            request = line == null ? null : new Request(line);
        }
        Lifeline.hold(control);
        Thread.sleep(Long.MAX_VALUE);
    }

    private static Thread thread(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        OURS.add(thread);
        return thread;
    }

    private void supervise() {
        try {
            Reloader.beginRun(request.one("trialOf"));
            JdkState before = new JdkState();
            Reloader reloader = request.all("replaced").isEmpty()
                ? null
                : new Reloader(request.one("replaced"), request.files("replacement").get(0));
            Thread tests = thread("main", this::runTests);
            if (reloader != null) {
                loader = reloader;
                Runner.applyAssertions(loader);
                tests.setContextClassLoader(loader);
            }
            LoopGuard.begin(Long.parseLong(request.one("loopMs")));
            current = this;
            Events.send("began", new Json());
            tests.start();
            over.await();
            before.restore();
            boolean isSpent =
                reloader == null ||
                reloader.mayHaveChangedJdk() ||
                before.hasNewThreads(OURS) ||
                Runtime.getRuntime().totalMemory() - FIRST_HEAP > MOST_HEAP_GROWTH ||
                ++served >= MOST_TRIALS;
            Json facts = new Json().with("wasMutantRun", LoopGuard.wasMutantRun()).with("isSpent", isSpent);
            facts.with("hasLooped", LoopGuard.hasLooped()).with("error", fatal == null ? null : fatal.toString());
            Events.send("tried", facts);
        } catch (Throwable error) {
            // The daemon sees the JVM end.
            Runtime.getRuntime().halt(1);
        }
    }

    private void runTests() {
        try {
            Runner.runFrameworks(new Selection(request, loader));
        } catch (Throwable error) {
            Runner.freeReserve();
            fatal = error;
        } finally {
            over.countDown();
        }
    }

    static void beforeTest(String owner) {
        Trial trial = current;
        if (trial != null) {
            LoopGuard.nextTest();
            if (trial.failedIn != null && !trial.failedIn.equals(owner)) {
                trial.stop();
            }
        }
    }

    static void afterTest(String owner, String type, boolean hasFailed) {
        Trial trial = current;
        if (trial != null && trial.failedIn == null && (hasFailed || LoopGuard.hasLooped())) {
            trial.failedIn = owner;
            if (!trial.tearsDown(owner) && !trial.tearsDown(type)) {
                trial.stop();
            }
        }
    }

    private void stop() {
        over.countDown();
        while (true) {
            Thread.interrupted();
            LockSupport.park();
        }
    }

    /** An annotated static field may be a class rule, an extension, a container or a temporary folder. */
    private boolean tearsDown(String name) {
        try {
            for (Class<?> type = Class.forName(name, false, loader); type != null; type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    if (Modifier.isStatic(field.getModifiers()) && field.getAnnotations().length > 0) {
                        return true;
                    }
                }
                for (Method method : type.getDeclaredMethods()) {
                    if (Arrays.stream(method.getAnnotations()).anyMatch(Trial::marksTearDown)) {
                        return true;
                    }
                }
            }
            return false;
        } catch (ClassNotFoundException | LinkageError isNoClass) {
            return false;
        }
    }

    private static boolean marksTearDown(Annotation annotation) {
        return annotation.annotationType().getSimpleName().matches(TEAR_DOWN);
    }
}
