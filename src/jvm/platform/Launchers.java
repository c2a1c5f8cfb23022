package javalspmcp;

import java.lang.reflect.Method;
import java.util.function.Consumer;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.core.LauncherFactory;

/** Makes the JUnit Platform's launchers. Reflection reaches the API that its early versions lack. */
final class Launchers {

    private Launchers() {}

    /** Runs the work inside one session, whose listeners may set the context class loader, as Quarkus's does. */
    static void inSession(Consumer<Launcher> work) throws ReflectiveOperationException {
        Method open;
        try {
            open = LauncherFactory.class.getMethod("openSession");
        } catch (NoSuchMethodException beforeVersion18) {
            work.accept(LauncherFactory.create());
            return;
        }
        Object session = open.invoke(null);
        try {
            work.accept((Launcher) open.getReturnType().getMethod("getLauncher").invoke(session));
        } finally {
            open.getReturnType().getMethod("close").invoke(session);
        }
    }

    /** One that loads the engines, and none of the project's listeners and filters. It needs version 1.3. */
    static Launcher withoutListeners() throws ReflectiveOperationException {
        Class<?> config = Class.forName("org.junit.platform.launcher.core.LauncherConfig");
        Object builder = config.getMethod("builder").invoke(null);
        for (Method each : builder.getClass().getMethods()) {
            if (each.getName().matches("enable(?!TestEngine)\\w+AutoRegistration")) {
                each.invoke(builder, false);
            }
        }
        Object built = builder.getClass().getMethod("build").invoke(builder);
        return (Launcher) LauncherFactory.class.getMethod("create", config).invoke(null, built);
    }
}
