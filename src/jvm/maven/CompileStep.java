package javalspmcp;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.maven.plugin.MojoExecution;

/**
 * Makes the compiler plugin work out javac's command line, by running it on one empty source with a stand-in compiler
 * that only records its arguments. So the arguments are the plugin's own, whatever its version and configuration.
 */
final class CompileStep {

    private static CompileStep current;

    private final Lifecycle lifecycle;
    private final MojoExecution step;
    private Parameters parameters;
    private Json set;

    CompileStep(Lifecycle lifecycle, MojoExecution step) {
        this.lifecycle = lifecycle;
        this.step = step;
    }

    /** Null for a step that the build skips. */
    Json read() throws Exception {
        current = this;
        try {
            lifecycle.execute(step);
        } catch (Exception error) {
            if (set == null || !set.has("arguments")) {
                throw error;
            }
        } finally {
            current = null;
        }
        if (parameters == null || (set != null && !set.has("arguments"))) {
            throw new IllegalStateException("maven-compiler-plugin did not call the compiler");
        }
        return set;
    }

    /** Maven has configured a step, and is about to run it. */
    static void prepare(Parameters parameters) throws IOException, IllegalAccessException {
        if (current == null) {
            return;
        }
        current.parameters = parameters;
        if (parameters.get("compilerManager") == null) {
            throw new IllegalStateException("this version of maven-compiler-plugin cannot be asked for its arguments");
        }
        if (!Boolean.TRUE.equals(parameters.get("skip")) && !Boolean.TRUE.equals(parameters.get("skipMain"))) {
            current.describe();
            current.listen();
        }
    }

    private void describe() throws IllegalAccessException {
        boolean isTest = !step.getGoal().equals("compile");
        String id = step.getExecutionId();
        String generated = isTest ? "generatedTestSourcesDirectory" : "generatedSourcesDirectory";
        List<String> roots = new ArrayList<>();
        for (Object root : (Collection<?>) parameters.get("compileSourceRoots")) {
            roots.add(lifecycle.project.getBasedir().toPath().resolve(root.toString()).toString());
        }
        set = new Json()
            .with("name", id.equals("default-compile") ? "main" : id.equals("default-testCompile") ? "test" : id)
            .with("test", isTest)
            .with("roots", roots)
            .with("including", parameters.get(isTest ? "testIncludes" : "includes"))
            .with("excluding", parameters.get(isTest ? "testExcludes" : "excludes"))
            .with("output", parameters.get("outputDirectory"))
            .with("generatedSources", parameters.get(generated))
            .with("isVersioned", parameters.get("multiReleaseOutput"))
            .with("avoidsModulePath", Boolean.FALSE.equals(parameters.get("useModulePath")))
            .with("compiler", parameters.get("compilerId"));
    }

    private void listen() throws IOException, IllegalAccessException {
        File scratch = Files.createTempDirectory(Daemon.FOLDER.toPath(), "step").toFile();
        Files.createFile(new File(scratch, "Empty.java").toPath());
        parameters.put("compileSourceRoots", new ArrayList<>(Collections.singleton(scratch.getPath())));
        for (String patterns : Arrays.asList("includes", "excludes", "testIncludes", "testExcludes")) {
            parameters.put(patterns, new HashSet<>());
        }
        parameters.put("compilerId", "javac");
        parameters.put("multiReleaseOutput", false);
        // With its incremental build the plugin would delete the classes of other compilers.
        parameters.put("useIncrementalCompilation", false);
        Object manager = parameters.get("compilerManager");
        parameters.put(
            "compilerManager",
            proxy(parameters.typeOf("compilerManager"), (self, getCompiler, id) -> {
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
}
