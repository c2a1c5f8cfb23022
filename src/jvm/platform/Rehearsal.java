package javalspmcp;

import java.util.concurrent.Callable;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;

/**
 * A test for a JVM that waits, which spares the real ones JUnit's own start. The project's listeners, extensions and
 * configuration stay out of it. Before version 1.7 they cannot be kept out, so there it throws.
 */
public final class Rehearsal implements Callable<Void> {

    @Override
    public Void call() throws ReflectiveOperationException {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
            .selectors(DiscoverySelectors.selectClass(Rehearsal.class))
            .filters(EngineFilter.includeEngines("junit-jupiter"));
        request.getClass().getMethod("enableImplicitConfigurationParameters", boolean.class).invoke(request, false);
        Launchers.withoutListeners().execute(request.build());
        return null;
    }

    @Test
    void step() {
        Assertions.assertEquals("a", "a");
    }
}
