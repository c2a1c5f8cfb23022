package javalspmcp;

import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.maven.RepositoryUtils;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutionException;
import org.apache.maven.model.Resource;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.DependencyResolutionResult;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.DependencyNode;
import org.eclipse.aether.repository.LocalRepositoryManager;

/**
 * Walks one project's lifecycle: it runs the steps that supply sources, and asks each compile step for its
 * arguments.
 */
final class ProjectReader {


    private final Lifecycle lifecycle;
    private final MavenSession session;
    private final MavenProject project;
    private final List<Object> sets = new ArrayList<>();
    private final List<Json> others = new ArrayList<>();
    private final Map<String, String> missing = new LinkedHashMap<>();
    private final Map<String, String> failed = new LinkedHashMap<>();
    private final List<File> awaited = new ArrayList<>();
    private String unread;
    private boolean hasGenerators;

    ProjectReader(Lifecycle lifecycle) {
        this.lifecycle = lifecycle;
        session = lifecycle.session;
        project = lifecycle.project;
    }

    Json read() throws Exception {
        Packaging packaging = new Packaging(project);
        List<Object> formatPlugins = FormatPlugins.of(project);
        if (
            !project.getPackaging().equals("pom") || project.getBuildPlugins().stream().anyMatch(Steps::bindsCompiler)
        ) {
            resolve();
            Steps.prune(project);
            try {
                walk();
            } catch (Exception | LinkageError error) {
                unread = Daemon.reasonOf(error);
            }
            lifecycle.offerClasses();
        }
        Map<Object, String> coordinates = new LinkedHashMap<>();
        lifecycle.useScope(null);
        for (Artifact each : project.getArtifacts()) {
            if (each.getFile() != null) {
                coordinates.put(each.getFile(), keyOf(each));
            }
        }
        return new Json()
            .with("name", project.getArtifactId())
            .with("folder", project.getBasedir())
            .with("buildFile", project.getFile())
            .with("buildDir", project.getBuild().getDirectory())
            .with("moduleName", packaging.moduleName())
            .with("descriptorRoot", sets.isEmpty() ? null : packaging.descriptorRoot())
            .with("sets", sets)
            .with("others", others)
            .with("hasUnknownCompiler", project.getBuildPlugins().stream().anyMatch(Steps::mayCompileOthers))
            .with("formatPlugins", formatPlugins)
            .with("coordinates", coordinates)
            .with("graph", sets.isEmpty() ? null : graph())
            .with("poms", Graph.pomsOf(project))
            .with("missing", missing)
            .with("awaited", awaited)
            .with("failed", failed)
            .with("unread", unread)
            .with("hasGenerators", hasGenerators);
    }

    /** Null if Maven cannot collect the dependencies, which `missing` then explains. */
    private Json graph() throws Exception {
        DependencyNode root = lifecycle.verboseGraph();
        return root == null ? null : new Graph(project).of(root);
    }

    private static String keyOf(Artifact artifact) {
        return artifact.getGroupId() + ":" + artifact.getArtifactId() + ":" + artifact.getBaseVersion();
    }

    private void walk() throws Exception {
        for (MojoExecution step : lifecycle.stepsUpTo("package")) {
            if (Steps.isCompiler(step)) {
                boolean isTest = !step.getGoal().equals("compile");
                Json set = new CompileStep(lifecycle, step).read();
                if (set != null) {
                    List<String> resources = new ArrayList<>();
                    for (Resource each : isTest ? project.getTestResources() : project.getResources()) {
                        resources.add(project.getBasedir().toPath().resolve(each.getDirectory()).toString());
                    }
                    set.with("resources", resources);
                    sets.add(set);
                }
            } else if (Steps.languageOf(step) != null) {
                describe(new OtherStep(lifecycle, step));
            } else if (Steps.suppliesSources(step)) {
                run(step);
            }
        }
    }

    private void describe(OtherStep other) {
        try {
            Json described = other.describe();
            if (described != null) {
                others.add(described.with("test", other.isTest()).with("setsBefore", sets.size()));
            }
        } catch (Exception | LinkageError error) {
            failed.put(other.step.getArtifactId() + ":" + other.step.getGoal(), Daemon.reasonOf(error));
        }
    }

    /** Runs only the steps that supply sources, and gives those that compile other languages. */
    List<OtherStep> prepareOthers() throws Exception {
        resolve();
        Steps.prune(project);
        List<OtherStep> found = new ArrayList<>();
        for (MojoExecution step : lifecycle.stepsUpTo("package")) {
            if (Steps.languageOf(step) != null) {
                found.add(new OtherStep(lifecycle, step));
            } else if (!Steps.isCompiler(step) && Steps.suppliesSources(step)) {
                run(step);
            }
        }
        return found;
    }

    private void run(MojoExecution step) {
        hasGenerators |= !Steps.onlyConfigures(step);
        try {
            lifecycle.execute(step);
        } catch (Exception | LinkageError error) {
            failed.put(step.getArtifactId() + ":" + step.getGoal(), Daemon.reasonOf(error));
        }
    }

    /** Resolves the dependencies. One that cannot be resolved is recorded as missing, and the others are still used. */
    private void resolve() throws Exception {
        try {
            lifecycle.resolve();
        } catch (LifecycleExecutionException error) {
            if (!(error.getCause() instanceof DependencyResolutionException)) {
                throw error;
            }
            DependencyResolutionResult result = ((DependencyResolutionException) error.getCause()).getResult();
            for (Dependency each : result.getUnresolvedDependencies()) {
                org.eclipse.aether.artifact.Artifact artifact = each.getArtifact();
                String key = artifact.getGroupId() + ":" + artifact.getArtifactId() + ":" + artifact.getVersion();
                // What a sibling makes only when it is packaged is no input of the compiler.
                if (session.getProjects().stream().noneMatch(other -> keyOf(other.getArtifact()).equals(key))) {
                    missing.put(
                        key,
                        result.getResolutionErrors(each).stream().map(Daemon::reasonOf).findFirst().orElse("")
                    );
                    LocalRepositoryManager local = session.getRepositorySession().getLocalRepositoryManager();
                    awaited.add(new File(local.getRepository().getBasedir(), local.getPathForLocalArtifact(artifact)));
                }
            }
            result
                .getCollectionErrors()
                .forEach(each -> missing.put("of " + project.getArtifactId(), each.getMessage()));
            Set<Artifact> artifacts = new LinkedHashSet<>();
            if (result.getDependencyGraph() != null) {
                RepositoryUtils.toArtifacts(
                    artifacts,
                    result.getDependencyGraph().getChildren(),
                    Collections.singletonList(project.getArtifact().getId()),
                    null
                );
            }
            artifacts.removeIf(each -> each.getFile() == null);
            project.setResolvedArtifacts(artifacts);
        }
    }
}
