package javalspmcp;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.UUID;

/**
 * One version of Kotlin's compiler, called through its Build Tools API. The API's jar comes with the project's version
 * of the compiler, so it is called by reflection.
 */
final class KotlinCompiler {

    private static final String API = "org.jetbrains.kotlin.buildtools.api.";
    private static final Map<List<File>, KotlinCompiler> LOADED = new HashMap<>();

    private final ClassLoader loader;
    private final Object service;

    private KotlinCompiler(List<File> jars) throws IOException, ClassNotFoundException {
        List<URL> urls = new ArrayList<>();
        for (File jar : jars) {
            urls.add(jar.toURI().toURL());
        }
        loader = new URLClassLoader(urls.toArray(new URL[0]), ClassLoader.getSystemClassLoader().getParent());
        service = ServiceLoader.load(type("CompilationService"), loader).iterator().next();
    }

    static KotlinCompiler of(List<File> jars) throws IOException, ClassNotFoundException {
        // Without this, the compiler sets its environment up anew for each compile.
        System.setProperty("kotlin.environment.keepalive", "true");
        if (!LOADED.containsKey(jars)) {
            LOADED.put(jars, new KotlinCompiler(jars));
        }
        return LOADED.get(jars);
    }

    Json compile(Request request) throws ReflectiveOperationException {
        Thread.currentThread().setContextClassLoader(loader);
        StringBuffer log = new StringBuffer();
        Object strategy = call(service, "makeCompilerExecutionStrategyConfiguration");
        call(strategy, "useInProcessStrategy");
        Object configuration = call(service, "makeJvmCompilationConfiguration");
        call(configuration, "useLogger", logger(log));
        beIncremental(configuration, request);
        Object project = create("ProjectId$ProjectUUID", UUID.randomUUID());
        List<File> sources = request.files("source");
        List<String> options = request.all("option");
        try {
            String outcome = call(service, "compileJvm", project, strategy, configuration, sources, options).toString();
            if (!outcome.matches("COMPILATION_(SUCCESS|ERROR)")) {
                throw new IllegalStateException(outcome + " " + log);
            }
            return new Json().with("hasPassed", outcome.equals("COMPILATION_SUCCESS")).with("log", log);
        } finally {
            // This closes the jars, which may be replaced before the next compile.
            call(service, "finishProjectCompilation", project);
        }
    }

    /**
     * The compiler follows edits of its own sources by its records in the folder "records". It gets no snapshots of the
     * class path, since the daemon deletes those records when anything else has changed.
     */
    private void beIncremental(Object configuration, Request request) throws ReflectiveOperationException {
        File records = new File(request.one("records"));
        Object options = call(configuration, "makeClasspathSnapshotBasedIncrementalCompilationConfiguration");
        call(options, "setRootProjectDir", new File(request.one("root")));
        call(options, "setBuildDir", records.getParentFile());
        call(options, "usePreciseJavaTracking", false);
        Object snapshots = create(
            "jvm.ClasspathSnapshotBasedIncrementalCompilationApproachParameters",
            Collections.emptyList(),
            new File(records.getParentFile(), "class-path")
        );
        Object changes = create("SourcesChanges$Known", request.files("changed"), request.files("removed"));
        call(configuration, "useIncrementalCompilation", records, changes, snapshots, options);
    }

    private Object logger(StringBuffer log) throws ClassNotFoundException {
        return Proxy.newProxyInstance(loader, new Class<?>[] { type("KotlinLogger") }, (self, method, args) -> {
            if (method.getName().matches("error|warn")) {
                log.append(method.getName().equals("warn") ? "[WARNING] " : "[ERROR] ").append(args[0]).append('\n');
            }
            return method.getReturnType() == boolean.class ? Boolean.FALSE : null;
        });
    }

    private Class<?> type(String name) throws ClassNotFoundException {
        return Class.forName(API + name, true, loader);
    }

    private Object create(String name, Object... args) throws ReflectiveOperationException {
        for (Constructor<?> each : type(name).getConstructors()) {
            if (each.getParameterCount() == args.length) {
                return each.newInstance(args);
            }
        }
        throw new NoSuchMethodException(name);
    }

    private static Object call(Object target, String name, Object... args) throws ReflectiveOperationException {
        for (Method method : target.getClass().getMethods()) {
            if (method.getName().equals(name) && method.getParameterCount() == args.length) {
                method.setAccessible(true);
                return method.invoke(target, args);
            }
        }
        throw new NoSuchMethodException(name);
    }
}
