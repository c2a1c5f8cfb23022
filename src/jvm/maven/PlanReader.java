package javalspmcp;

import java.io.File;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.Resource;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/**
 * Walks one project's lifecycle in a copy that already holds javac's classes. The daemon names the steps to pass over
 * and those to run for real, and any other is reported as unknown. Surefire runs too, up to the start of its JVM,
 * where our agent writes down the command and Surefire's settings, and ends it.
 */
final class PlanReader {

    private static final String LATER_PHASES = "(prepare-)?package|(pre-|post-)?integration-test";

    private final Lifecycle lifecycle;
    private final MavenSession session;
    private final MavenProject project;
    private final List<Json> unknown = new ArrayList<>();
    private final List<Json> checks = new ArrayList<>();
    private final List<Json> tests = new ArrayList<>();
    private final List<Json> copies = new ArrayList<>();
    private final List<Object> filters = new ArrayList<>();

    PlanReader(Lifecycle lifecycle) {
        this.lifecycle = lifecycle;
        session = lifecycle.session;
        project = lifecycle.project;
    }

    Json read() {
        Json plan = new Json().with("folder", project.getBasedir()).with("name", project.getArtifactId());
        try {
            lifecycle.resolve();
            for (MojoExecution step : steps()) {
                take(step);
            }
            lifecycle.useScope(null);
            Set<String> main = new LinkedHashSet<>(project.getRuntimeClasspathElements());
            main.addAll(project.getCompileClasspathElements());
            plan.with("mainClassPath", main).with("testClassPath", project.getTestClasspathElements());
        } catch (Exception | LinkageError error) {
            plan.with("failure", Daemon.reasonOf(error));
        }
        lifecycle.markCompiled();
        List<File> upstream = session
            .getProjectDependencyGraph()
            .getUpstreamProjects(project, true)
            .stream()
            .map(MavenProject::getBasedir)
            .collect(Collectors.toList());
        plan.with("upstream", upstream).with("unknown", unknown).with("checks", checks);
        return plan.with("tests", tests).with("copies", copies).with("filters", filters);
    }

    /** The steps up to the test phase, or up to the integration tests where the project has some. */
    private List<MojoExecution> steps() throws Exception {
        boolean hasLaterTests = false;
        for (Plugin plugin : project.getBuildPlugins()) {
            boolean isFailsafe = plugin.getArtifactId().equals("maven-failsafe-plugin");
            hasLaterTests |=
                (isFailsafe || plugin.getArtifactId().equals("maven-surefire-plugin")) &&
                plugin
                    .getExecutions()
                    .stream()
                    .anyMatch(each -> each.getPhase() == null ? isFailsafe : each.getPhase().matches(LATER_PHASES));
        }
        return lifecycle.stepsUpTo(hasLaterTests ? "post-integration-test" : "test");
    }

    private static boolean is(String kind, MojoExecution step) {
        return StepListener.nameOf(step).matches(Daemon.REQUEST.one(kind));
    }

    private void take(MojoExecution step) throws Exception {
        boolean isLater = String.valueOf(step.getLifecyclePhase()).matches(LATER_PHASES);
        Json described = new Json().with("name", StepListener.nameOf(step)).with("isLater", isLater);
        if (StepListener.runsTests(step)) {
            tests.add(describeTests(step, described));
        } else if (Steps.isCompiler(step)) {
            File classes = new File(project.getBuild().getOutputDirectory());
            if (step.getGoal().equals("compile") && classes.exists()) {
                project.getArtifact().setFile(classes);
            }
        } else if (Steps.languageOf(step) != null) {
            if (!Daemon.REQUEST.all("compiled").contains(new OtherStep(lifecycle, step).name())) {
                unknown.add(described);
            }
        } else if (is("check", step)) {
            checks.add(described);
        } else if (!is("skip", step)) {
            boolean isKnown = !isLater && is("run", step);
            try {
                // A program or a debugger, which cannot go through Maven, still needs what an unknown generator makes.
                if (isKnown || String.valueOf(step.getLifecyclePhase()).matches("generate-(test-)?(re)?sources")) {
                    lifecycle.execute(step);
                    noteCopies(step);
                }
            } catch (Exception | LinkageError error) {
                described.with("failure", Daemon.reasonOf(error));
            }
            if (!isKnown || described.has("failure")) {
                unknown.add(described);
            }
        }
    }

    private Json describeTests(MojoExecution step, Json described) throws Exception {
        Map<String, String> given = new LinkedHashMap<>();
        for (Xpp3Dom node : step.getConfiguration().getChildren()) {
            Object value = new PluginParameterExpressionEvaluator(session, step).evaluate(node.getValue());
            if (node.getChildCount() > 0 || value instanceof String) {
                given.put(node.getName(), value instanceof String ? ((String) value).trim() : "a list");
            }
        }
        try {
            lifecycle.execute(step);
        } catch (Exception | LinkageError error) {
            // This is the usual end, since our agent has stopped the JVM. It matters only if there was none.
            described.with("failure", Daemon.reasonOf(error));
        }
        List<File> forks = new ArrayList<>();
        for (File file : Daemon.FOLDER.listFiles((folder, name) -> name.startsWith("fork"))) {
            forks.add(Files.move(file.toPath(), file.toPath().resolveSibling("read-" + file.getName())).toFile());
        }
        Parameters parameters = StepListener.lastParameters();
        Object filter = parameters.call("getIncludedAndExcludedTests");
        if (filter != null) {
            described.with("includes", patternsOf(filter, "getIncludedPatterns"));
            described.with("excludes", patternsOf(filter, "getExcludedPatterns"));
        }
        Object classes = parameters.get("testClassesDirectory");
        return described.with("given", given).with("forks", forks).with("classFolder", classes);
    }

    /** Surefire's own reading of its includes or excludes, each as a class pattern and, after "#", one for methods. */
    private static List<String> patternsOf(Object filter, String getter) throws ReflectiveOperationException {
        List<String> patterns = new ArrayList<>();
        for (Object each : (Iterable<?>) new Parameters(filter).call(getter)) {
            Object type = new Parameters(each).call("getTestClassPattern");
            Object method = new Parameters(each).call("getTestMethodPattern");
            patterns.add((type == null ? "" : type) + (method == null ? "" : "#" + method));
        }
        return patterns;
    }

    private void noteCopies(MojoExecution step) throws IllegalAccessException {
        Parameters parameters = StepListener.lastParameters();
        Object resources = step.getArtifactId().equals("maven-resources-plugin") ? parameters.get("resources") : null;
        for (String name : resources == null ? new String[0] : new String[] { "filters", "buildFilters" }) {
            for (Object each : parameters.get(name) == null ? new ArrayList<>() : (List<?>) parameters.get(name)) {
                filters.add(project.getBasedir().toPath().resolve(each.toString()).normalize());
            }
        }
        for (Object each : resources instanceof List ? (List<?>) resources : new ArrayList<>()) {
            if (each instanceof Resource) {
                Resource resource = (Resource) each;
                String target = resource.getTargetPath() == null ? "" : resource.getTargetPath();
                copies.add(
                    new Json()
                        .with("from", project.getBasedir().toPath().resolve(resource.getDirectory()).normalize())
                        .with("to", ((File) parameters.get("outputDirectory")).toPath().resolve(target).normalize())
                        .with("including", resource.getIncludes())
                        .with("excluding", resource.getExcludes())
                        .with("isFiltered", resource.isFiltering())
                );
            }
        }
    }
}
