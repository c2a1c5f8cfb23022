package javalspmcp;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;

/** The daemon's hold on a run. A line from it asks for the threads, and the end of its pipe ends all that we began. */
final class Lifeline {

    private Lifeline() {}

    static void hold(BufferedReader control) {
        startOutsideTests("lifeline", () -> listen(control));
    }

    /** Starts a daemon thread outside the main thread's group, so that tests which count threads do not see it. */
    static void startOutsideTests(String name, Runnable work) {
        Thread thread = new Thread(Thread.currentThread().getThreadGroup().getParent(), work, name);
        thread.setDaemon(true);
        thread.start();
    }

    private static void listen(BufferedReader control) {
        try {
            while (control.readLine() != null) {
                ThreadReports.send("threads");
                endChildren();
            }
            Runner.conclude();
            endChildren();
        } catch (IOException error) {
            error.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    /** On Windows the daemon cannot find these once this JVM has ended. It does nothing on Java 8. */
    static void endChildren() {
        try {
            Class<?> handle = Class.forName("java.lang.ProcessHandle");
            Object self = handle.getMethod("current").invoke(null);
            for (Object child : ((Stream<?>) handle.getMethod("descendants").invoke(self)).toArray()) {
                handle.getMethod("destroyForcibly").invoke(child);
            }
        } catch (ReflectiveOperationException onJava8) {
            return;
        }
    }

    /** As a shutdown hook: tells who called System.exit. */
    static void reportExit() {
        for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
            if (Arrays.stream(stack).anyMatch(frame -> frame.toString().contains("java.lang.Runtime.exit("))) {
                Events.send("exit", new Json().with("frames", Errors.frames(stack)).with("output", Output.take()));
            }
        }
        endChildren();
    }
}
