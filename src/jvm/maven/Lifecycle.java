package javalspmcp;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.maven.artifact.resolver.filter.CumulativeScopeArtifactFilter;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.lifecycle.internal.LifecycleDependencyResolver;
import org.apache.maven.plugin.BuildPluginManager;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.DefaultDependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.DependencyResolutionRequest;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.codehaus.plexus.PlexusContainer;
import org.eclipse.aether.DefaultRepositorySystemSession;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.DependencyNode;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.util.graph.manager.DependencyManagerUtils;
import org.eclipse.aether.util.graph.transformer.ConflictResolver;

/** Does for one project what Maven does around each step, so that the caller can pick the steps to run. */
final class Lifecycle {

    private static final List<String> SCOPES = Arrays.asList("compile", "provided", "system", "runtime", "test");

    final MavenSession session;
    final MavenProject project;
    private final PlexusContainer container;

    Lifecycle(PlexusContainer container, MavenSession session, MavenProject project) {
        this.container = container;
        this.session = session;
        this.project = project;
        enter();
    }

    /** Makes this the project whose steps run. */
    void enter() {
        session.setCurrentProject(project);
        if (project.getClassRealm() != null) {
            Thread.currentThread().setContextClassLoader(project.getClassRealm());
        }
    }

    void resolve() throws Exception {
        LifecycleDependencyResolver resolver = container.lookup(LifecycleDependencyResolver.class);
        resolver.resolveProjectDependencies(project, SCOPES, SCOPES, session, false, new HashSet<>());
    }

    /** Collects the dependencies again, and keeps the requests that lose, as dependency:tree -Dverbose does. */
    DependencyNode verboseGraph() throws Exception {
        DefaultRepositorySystemSession verbose = new DefaultRepositorySystemSession(session.getRepositorySession());
        verbose.setConfigProperty(ConflictResolver.CONFIG_PROP_VERBOSE, true);
        verbose.setConfigProperty(DependencyManagerUtils.CONFIG_PROP_VERBOSE, true);
        DependencyResolutionRequest request = new DefaultDependencyResolutionRequest(project, verbose);
        request.setResolutionFilter((node, parents) -> false);
        try {
            return container.lookup(ProjectDependenciesResolver.class).resolve(request).getDependencyGraph();
        } catch (DependencyResolutionException error) {
            return error.getResult().getDependencyGraph();
        }
    }

    List<MojoExecution> stepsUpTo(String phase) throws Exception {
        return container.lookup(LifecycleExecutor.class).calculateExecutionPlan(session, phase).getMojoExecutions();
    }

    /** Makes the project show the dependencies of a scope, or all of them for null. */
    void useScope(String scope) {
        int scopes = scope == null || scope.equals("test") ? SCOPES.size() : scope.equals("compile") ? 3 : 4;
        project.setArtifactFilter(new CumulativeScopeArtifactFilter(SCOPES.subList(0, scopes)));
    }

    void execute(MojoExecution step) throws Exception {
        useScope(step.getMojoDescriptor().getDependencyResolutionRequired());
        container.lookup(BuildPluginManager.class).executeMojo(session, step);
    }

    /** From here on, Maven gives this project's class folders to those that depend on it. */
    void markCompiled() {
        project.addLifecyclePhase("compile");
        project.addLifecyclePhase("test-compile");
    }

    /** The same where no step has made those folders. */
    void offerClasses() throws IOException {
        markCompiled();
        if (!project.getPackaging().equals("pom")) {
            File classes = new File(project.getBuild().getOutputDirectory());
            // On a processor path, a sibling resolves only to a file that exists.
            Files.createDirectories(classes.toPath());
            project.getArtifact().setFile(classes);
        }
    }

    /** The jar of group:artifact:version with all that it needs, from the repositories of the build's plugins. */
    List<File> toolJars(String coordinates) throws Exception {
        Dependency tool = new Dependency(new DefaultArtifact(coordinates), "runtime");
        CollectRequest graph = new CollectRequest(tool, project.getRemotePluginRepositories());
        return container
            .lookup(RepositorySystem.class)
            .resolveDependencies(session.getRepositorySession(), new DependencyRequest(graph, null))
            .getArtifactResults()
            .stream()
            .map(each -> each.getArtifact().getFile())
            .collect(Collectors.toList());
    }
}
