package javalspmcp;

import java.io.File;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.maven.model.Build;
import org.apache.maven.plugin.Mojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.logging.Log;

/** A step that compiles Kotlin, Groovy or Scala. It is described for the model, and run when the daemon asks. */
final class OtherStep {

    private static OtherStep current;

    final MojoExecution step;
    private final Lifecycle lifecycle;
    private final String language;
    private Json description;
    private boolean isConfigured;

    /** What the plugin logs while the step runs. Null while the step is only described. */
    private StringBuffer log;

    OtherStep(Lifecycle lifecycle, MojoExecution step) {
        this.lifecycle = lifecycle;
        this.step = step;
        language = Steps.languageOf(step);
    }

    String name() {
        return lifecycle.project.getBasedir() + " " + StepListener.nameOf(step);
    }

    boolean isTest() {
        return step.getGoal().matches("(?i).*test.*");
    }

    /** Null for a step that the build skips. */
    Json describe() throws Exception {
        try {
            execute();
        } catch (Exception error) {
            if (!isConfigured) {
                throw error;
            }
        }
        return description;
    }

    Json run() {
        log = new StringBuffer();
        try {
            execute();
            return new Json().with("hasPassed", true);
        } catch (Exception | LinkageError error) {
            Throwable cause = error;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            String failure = String.valueOf(cause.getMessage() == null ? cause : cause.getMessage());
            return new Json().with("hasPassed", false).with("log", log).with("failure", failure);
        }
    }

    private void execute() throws Exception {
        current = this;
        try {
            lifecycle.enter();
            lifecycle.execute(step);
        } finally {
            current = null;
        }
    }

    /** Maven has configured a step, and is about to run it. */
    static void prepare(Mojo mojo, Parameters parameters) throws ReflectiveOperationException {
        if (current == null) {
            return;
        }
        if (current.log != null) {
            mojo.setLog(current.recorder());
            // The daemon empties the output folder before each run, which Kotlin's own record would not notice.
            parameters.put("myIncremental", false);
            return;
        }
        current.description = current.isSkipped(parameters) ? null : current.descriptionOf(mojo, parameters);
        current.isConfigured = true;
        throw new IllegalStateException("The step is known.");
    }

    private Log recorder() {
        Class<?>[] types = { Log.class };
        return (Log) Proxy.newProxyInstance(Log.class.getClassLoader(), types, (self, method, args) -> {
            if (method.getName().matches("error|warn")) {
                log.append(method.getName().equals("warn") ? "[WARNING] " : "[ERROR] ").append(args[0]).append('\n');
            }
            return method.getName().startsWith("is") ? method.getName().matches("is(Error|Warn)Enabled") : null;
        });
    }

    private boolean isSkipped(Parameters parameters) throws IllegalAccessException {
        boolean skipsTests = Boolean.TRUE.equals(parameters.get("skipTests"));
        return skipsTests || Boolean.TRUE.equals(parameters.get(isTest() ? "skip" : "skipMain"));
    }

    private Json descriptionOf(Mojo mojo, Parameters parameters) throws ReflectiveOperationException {
        Set<String> roots = new LinkedHashSet<>();
        for (Object root : rootsOf(parameters)) {
            roots.add(lifecycle.project.getBasedir().toPath().resolve(root.toString()).normalize().toString());
        }
        Object output = parameters.get(isTest() ? "testOutputDirectory" : "outputDirectory");
        output = output != null ? output : parameters.get(isTest() ? "testOutputDir" : "outputDir");
        Build build = lifecycle.project.getBuild();
        String usual = isTest() ? build.getTestOutputDirectory() : build.getOutputDirectory();
        return new Json()
            .with("language", language)
            .with("step", name())
            .with("roots", roots)
            .with("output", output != null ? output : usual)
            .with("resident", language.equals("Kotlin") ? KotlinSetup.of(lifecycle, step, mojo) : null);
    }

    private Collection<?> rootsOf(Parameters parameters) throws ReflectiveOperationException {
        if (!language.equals("Groovy")) {
            Object roots = parameters.call(language.equals("Kotlin") ? "getSourceFilePaths" : "getSourceDirectories");
            if (roots == null) {
                throw new IllegalStateException("this version of the plugin does not name its sources");
            }
            return (Collection<?>) roots;
        }
        Object[] fileSets = (Object[]) parameters.get(isTest() ? "testSources" : "sources");
        List<Object> roots = new ArrayList<>();
        for (Object each : fileSets == null ? new Object[0] : fileSets) {
            roots.add(new Parameters(each).call("getDirectory"));
        }
        if (roots.isEmpty()) {
            roots.add(new File(isTest() ? "src/test/groovy" : "src/main/groovy"));
        }
        return roots;
    }
}
