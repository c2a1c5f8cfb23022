package javalspmcp;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.model.Resource;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.PlexusContainer;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluationException;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** What a project's build does to run its code: the configuration of the steps that copy resources and run tests. */
final class RunSteps {

    private static final List<String> GOALS = Arrays.asList(
        "maven-resources-plugin:resources",
        "maven-resources-plugin:testResources",
        "maven-surefire-plugin:test",
        "maven-failsafe-plugin:integration-test"
    );
    private static final String MODEL =
        "groupId artifactId version name description url basedir baseUri packaging parent.version parent.groupId " +
        "parent.artifactId build.directory build.finalName build.outputDirectory build.testOutputDirectory";

    private final MavenSession session;
    private final MavenProject project;
    private final Map<String, Plugin> wanted = new LinkedHashMap<>();
    private final List<Json> others = new ArrayList<>();

    /** Must see the project before its steps are pruned. */
    RunSteps(MavenSession session, MavenProject project) {
        this.session = session;
        this.project = project;
        for (Plugin plugin : project.getBuildPlugins()) {
            for (PluginExecution execution : plugin.getExecutions()) {
                for (String goal : execution.getGoals()) {
                    String name = plugin.getArtifactId() + ":" + goal;
                    if (GOALS.contains(name) && !"none".equals(execution.getPhase())) {
                        wanted.put(goal + "@" + execution.getId(), plugin.clone());
                    } else {
                        others.add(new Json().with("name", name).with("phase", execution.getPhase()));
                    }
                }
            }
        }
    }

    /** Null if it cannot be told, which must not fail the import. */
    Json read(PlexusContainer container) {
        try {
            return describe(container);
        } catch (Exception | LinkageError unknown) {
            return null;
        }
    }

    private Json describe(PlexusContainer container) throws Exception {
        List<Json> steps = new ArrayList<>();
        for (Map.Entry<String, Plugin> each : wanted.entrySet()) {
            Plugin plugin = each.getValue();
            project
                .getBuild()
                .getPlugins()
                .replaceAll(other -> other.equals(plugin) ? plugin : other);
            project.getBuild().flushPluginMap();
            steps.add(stepOf(container, plugin, each.getKey()));
        }
        Map<Object, Object> properties = new LinkedHashMap<>(project.getProperties());
        properties.putAll(session.getUserProperties());
        PluginParameterExpressionEvaluator evaluator = new PluginParameterExpressionEvaluator(
            session,
            new MojoExecution(null)
        );
        for (String name : MODEL.split(" ")) {
            properties.put("project." + name, evaluator.evaluate("${project." + name + "}"));
        }
        properties.put("settings.localRepository", session.getLocalRepository().getBasedir());
        return new Json()
            .with("steps", steps)
            .with("others", others)
            .with("properties", properties)
            .with("userProperties", session.getUserProperties())
            .with("filters", project.getBuild().getFilters())
            .with("resources", resources(project.getResources()))
            .with("testResources", resources(project.getTestResources()))
            .with(
                "mainClassPath",
                classPath(project.getCompileClasspathElements(), project.getRuntimeClasspathElements())
            )
            .with("testClassPath", project.getTestClasspathElements());
    }

    private static List<String> classPath(List<String> compile, List<String> runtime) {
        List<String> all = new ArrayList<>(runtime);
        compile
            .stream()
            .filter(each -> !runtime.contains(each))
            .forEach(all::add);
        return all;
    }

    private Json stepOf(PlexusContainer container, Plugin plugin, String goal) {
        Json step = new Json()
            .with("goal", goal.split("@")[0])
            .with("id", goal.split("@", 2)[1])
            .with(
                "dependencies",
                plugin
                    .getDependencies()
                    .stream()
                    .map(each -> each.getGroupId() + ":" + each.getArtifactId() + ":" + each.getVersion())
                    .collect(Collectors.toList())
            );
        try {
            MojoExecution execution = container
                .lookup(LifecycleExecutor.class)
                .calculateExecutionPlan(session, plugin.getId() + ":" + goal)
                .getMojoExecutions()
                .get(0);
            return step.with("configuration", nodeOf(execution.getConfiguration(), execution));
        } catch (Exception error) {
            return step.with("failure", String.valueOf(error.getMessage()));
        }
    }

    /** With its expressions evaluated as Maven would before it runs the step. */
    private Json nodeOf(Xpp3Dom node, MojoExecution step) throws ExpressionEvaluationException {
        PluginParameterExpressionEvaluator evaluator = new PluginParameterExpressionEvaluator(session, step);
        Object value = evaluator.evaluate(node.getValue());
        value = value == null ? evaluator.evaluate(node.getAttribute("default-value")) : value;
        List<Json> children = new ArrayList<>();
        for (Xpp3Dom child : node.getChildren()) {
            children.add(nodeOf(child, step));
        }
        return new Json()
            .with("name", node.getName())
            .with("value", value instanceof String || value instanceof File ? value : null)
            .with("children", children);
    }

    private List<Json> resources(List<Resource> given) {
        return given
            .stream()
            .map(each ->
                new Json()
                    .with("from", project.getBasedir().toPath().resolve(each.getDirectory()))
                    .with("targetPath", each.getTargetPath())
                    .with("including", each.getIncludes())
                    .with("excluding", each.getExcludes())
                    .with("isFiltered", each.isFiltering())
            )
            .collect(Collectors.toList());
    }
}
