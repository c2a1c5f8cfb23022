package javalspmcp;

import java.io.InputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;

/** The settings of the JDK that tests often change, and that a new class loader does not renew. */
final class JdkState {

    /** Threads that the JDK starts on demand, and that hold nothing of a test. */
    private static final String IDLE = "ForkJoinPool\\.commonPool.*|process reaper.*|Attach Listener";
    private static final long ENDING_MS = 20;

    private final TimeZone zone = TimeZone.getDefault();
    private final Locale locale = Locale.getDefault();
    private final Locale displayLocale = Locale.getDefault(Locale.Category.DISPLAY);
    private final Locale formatLocale = Locale.getDefault(Locale.Category.FORMAT);
    private final Properties properties = System.getProperties();
    private final Properties values = (Properties) properties.clone();
    private final InputStream in = System.in;
    private final PrintStream out = System.out;
    private final PrintStream err = System.err;
    private final Thread.UncaughtExceptionHandler handler = Thread.getDefaultUncaughtExceptionHandler();
    private final Set<Thread> threads = liveThreads();

    void restore() {
        TimeZone.setDefault(zone);
        Locale.setDefault(locale);
        Locale.setDefault(Locale.Category.DISPLAY, displayLocale);
        Locale.setDefault(Locale.Category.FORMAT, formatLocale);
        properties.keySet().retainAll(values.keySet());
        properties.putAll(values);
        System.setProperties(properties);
        System.setIn(in);
        System.setOut(out);
        System.setErr(err);
        Thread.setDefaultUncaughtExceptionHandler(handler);
    }

    /** Whether a thread that has started since then is still running, other than these. */
    boolean hasNewThreads(Set<Thread> ours) throws InterruptedException {
        for (Thread thread : liveThreads()) {
            if (!threads.contains(thread) && !ours.contains(thread) && !thread.getName().matches(IDLE)) {
                thread.join(ENDING_MS);
                if (thread.isAlive()) {
                    return true;
                }
            }
        }
        return false;
    }

    private static Set<Thread> liveThreads() {
        ThreadGroup top = Thread.currentThread().getThreadGroup().getParent();
        Thread[] all = new Thread[top.activeCount() * 2];
        return new HashSet<>(Arrays.asList(all).subList(0, top.enumerate(all)));
    }
}
