package javalspmcp;

import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.core.resources.IResourceChangeEvent;
import org.eclipse.core.resources.ResourcesPlugin;
import org.eclipse.core.runtime.IProgressMonitor;
import org.eclipse.jdt.internal.core.JavaModelManager;

/**
 * A secondary type is a top-level type in a file of another name. Only the index finds one, and JDT keeps what it has
 * found in a cache. After an edit, one thread adds a file's types to that cache and another removes them, in either
 * order. So the cache is dropped whenever files have changed.
 */
final class SecondaryTypes {

    private static final AtomicBoolean MAY_BE_OUTDATED = new AtomicBoolean(true);

    static {
        ResourcesPlugin.getWorkspace().addResourceChangeListener(
            event -> MAY_BE_OUTDATED.set(true),
            IResourceChangeEvent.POST_CHANGE
        );
    }

    private SecondaryTypes() {}

    /** Waits until the compiler can find all of them. */
    static void await(IProgressMonitor monitor) {
        JavaModelManager.getIndexManager().waitForIndex(true, monitor);
        if (MAY_BE_OUTDATED.getAndSet(false)) {
            // This is the only public way to drop the cache. It does not look at its event.
            JavaModelManager.getJavaModelManager().contentTypeChanged(null);
        }
    }
}
