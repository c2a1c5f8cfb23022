package javalspmcp;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.stream.Collectors;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.BuildPluginManager;
import org.apache.maven.plugin.Mojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.PluginManagerException;
import org.codehaus.plexus.PlexusContainer;

/**
 * Makes the compiler plugin work out javac's command line, by running it on one empty source with a stand-in compiler
 * that only records its arguments. So the arguments are the plugin's own, whatever its version and configuration.
 */
final class CompileStep {

    private static CompileStep current;

    private final PlexusContainer container;
    private final MavenSession session;
    private final MojoExecution step;
    private Mojo mojo;
    private Json set;

    CompileStep(PlexusContainer container, MavenSession session, MojoExecution step) {
        this.container = container;
        this.session = session;
        this.step = step;
    }

    /** Null for a step that the build skips. */
    Json read() throws Exception {
        current = this;
        try {
            container.lookup(BuildPluginManager.class).executeMojo(session, step);
        } catch (MojoExecutionException | MojoFailureException | PluginManagerException | RuntimeException error) {
            if (set == null || !set.has("arguments")) {
                throw error;
            }
        } finally {
            current = null;
        }
        if (mojo == null || (set != null && !set.has("arguments"))) {
            throw new IllegalStateException("maven-compiler-plugin did not call the compiler");
        }
        return set;
    }

    /** Maven has configured a step, and is about to run it. */
    static void prepare(Mojo configured) throws IOException, IllegalAccessException {
        if (current == null) {
            return;
        }
        current.mojo = configured;
        if (current.get("compilerManager") == null) {
            throw new IllegalStateException("this version of maven-compiler-plugin cannot be asked for its arguments");
        }
        if (!Boolean.TRUE.equals(current.get("skip")) && !Boolean.TRUE.equals(current.get("skipMain"))) {
            current.describe();
            current.listen();
        }
    }

    private void describe() throws IllegalAccessException {
        boolean isTest = !step.getGoal().equals("compile");
        String id = step.getExecutionId();
        File folder = session.getCurrentProject().getBasedir();
        set = new Json()
            .with("name", id.equals("default-compile") ? "main" : id.equals("default-testCompile") ? "test" : id)
            .with("test", isTest)
            .with(
                "roots",
                ((Collection<?>) get("compileSourceRoots"))
                    .stream()
                    .map(root -> folder.toPath().resolve(root.toString()).toString())
                    .collect(Collectors.toList())
            )
            .with("including", get(isTest ? "testIncludes" : "includes"))
            .with("excluding", get(isTest ? "testExcludes" : "excludes"))
            .with("output", get("outputDirectory"))
            .with("generatedSources", get(isTest ? "generatedTestSourcesDirectory" : "generatedSourcesDirectory"))
            .with("isVersioned", get("multiReleaseOutput"))
            .with("avoidsModulePath", Boolean.FALSE.equals(get("useModulePath")))
            .with("compiler", get("compilerId"));
    }

    private void listen() throws IOException, IllegalAccessException {
        File scratch = Files.createTempDirectory(
            new File(System.getenv("JAVA_LSP_MODEL")).getParentFile().toPath(),
            "step"
        ).toFile();
        Files.createFile(new File(scratch, "Empty.java").toPath());
        put("compileSourceRoots", new ArrayList<>(Collections.singleton(scratch.getPath())));
        for (String patterns : Arrays.asList("includes", "excludes", "testIncludes", "testExcludes")) {
            put(patterns, new HashSet<>());
        }
        put("compilerId", "javac");
        put("multiReleaseOutput", false);
        // With its incremental build the plugin would delete the classes of other compilers.
        put("useIncrementalCompilation", false);
        Object manager = get("compilerManager");
        put(
            "compilerManager",
            proxy(field("compilerManager").getType(), (self, getCompiler, id) -> {
                Object javac = getCompiler.invoke(manager, id);
                return proxy(getCompiler.getReturnType(), (compiler, method, args) -> onCompiler(javac, method, args));
            })
        );
    }

    private Object onCompiler(Object javac, Method method, Object[] args) throws ReflectiveOperationException {
        if (!method.getName().matches("performCompile|compile")) {
            return method.invoke(javac, args);
        }
        Class<?> type = method.getParameterTypes()[0];
        String[] line = (String[]) method.getDeclaringClass().getMethod("createCommandLine", type).invoke(javac, args);
        set.with(
            "arguments",
            Arrays.stream(line)
                .filter(each -> !each.endsWith("Empty.java"))
                .collect(Collectors.toList())
        );
        if (Boolean.TRUE.equals(type.getMethod("isFork").invoke(args[0]))) {
            set.with("executable", type.getMethod("getExecutable").invoke(args[0]));
        }
        throw new IllegalStateException("The arguments are known.");
    }

    private static Object proxy(Class<?> type, InvocationHandler handler) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] { type }, handler);
    }

    /** Null where this version of the plugin has no such parameter. */
    private Field field(String name) {
        for (Class<?> type = mojo.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    return field;
                }
            }
        }
        return null;
    }

    private Object get(String name) throws IllegalAccessException {
        return field(name) == null ? null : field(name).get(mojo);
    }

    private void put(String name, Object value) throws IllegalAccessException {
        if (field(name) != null) {
            field(name).set(mojo, value);
        }
    }
}
