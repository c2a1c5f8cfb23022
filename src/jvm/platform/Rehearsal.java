package javalspmcp;

import java.lang.reflect.Method;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * A test for a JVM that waits, which spares the real ones JUnit's own start. The project's listeners, extensions and
 * configuration stay out of it. Before version 1.7 they cannot be kept out, so there it throws.
 */
public final class Rehearsal implements Callable<Void> {

    @Override
    public Void call() throws ReflectiveOperationException {
        Class<?> config = Class.forName("org.junit.platform.launcher.core.LauncherConfig");
        Object builder = config.getMethod("builder").invoke(null);
        for (Method each : builder.getClass().getMethods()) {
            if (each.getName().matches("enable(?!TestEngine)\\w+AutoRegistration")) {
                each.invoke(builder, false);
            }
        }
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
            .selectors(DiscoverySelectors.selectClass(Rehearsal.class))
            .filters(EngineFilter.includeEngines("junit-jupiter"));
        request.getClass().getMethod("enableImplicitConfigurationParameters", boolean.class).invoke(request, false);
        Object built = builder.getClass().getMethod("build").invoke(builder);
        ((Launcher) LauncherFactory.class.getMethod("create", config).invoke(null, built)).execute(request.build());
        return null;
    }

    @Test
    void step() {
        Assertions.assertEquals("a", "a");
    }
}
