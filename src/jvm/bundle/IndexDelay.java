package javalspmcp;

import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.core.runtime.IProgressMonitor;
import org.eclipse.jdt.internal.core.JavaModelManager;
import org.eclipse.jdt.internal.core.search.processing.IJob;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/**
 * Holds JDT's first indexing back while the first questions are answered that need no index, since the two would share
 * the cores and the heap. JDT switches a disabled indexer on again when anything waits for it. So this is a job at the
 * head of the indexer's queue, which does nothing but wait.
 */
public final class IndexDelay implements BundleActivator, IJob {

    /** In case the import or a question does wait for the index. */
    private static final long LONGEST_IMPORT_MS = 3000;
    private static final long LONGEST_MS = 15_000;

    /** The next request of a waiting call comes within this time. */
    private static final long GAP_MS = 200;

    private static final AtomicInteger REQUESTS = new AtomicInteger();
    private static volatile long endsAt;

    private volatile long latestEnd;

    static void begin() {
        REQUESTS.incrementAndGet();
    }

    static void end() {
        endsAt = now() + GAP_MS;
        REQUESTS.decrementAndGet();
    }

    private static long now() {
        return System.nanoTime() / 1_000_000;
    }

    @Override
    public void start(BundleContext context) {
        endsAt = now() + LONGEST_IMPORT_MS;
        latestEnd = now() + LONGEST_MS;
        JavaModelManager.getIndexManager().request(this);
    }

    @Override
    public void stop(BundleContext context) {
        cancel();
    }

    @Override
    public boolean execute(IProgressMonitor monitor) {
        try {
            while (now() < latestEnd && (REQUESTS.get() > 0 || now() < endsAt)) {
                Thread.sleep(20);
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
        return COMPLETE;
    }

    @Override
    public void cancel() {
        latestEnd = now();
    }

    @Override
    public boolean belongsTo(String family) {
        return false;
    }

    @Override
    public void ensureReadyToRun() {
        // It needs nothing.
    }

    @Override
    public String getJobFamily() {
        return "javalspmcp";
    }
}
