package javalspmcp;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import javax.inject.Named;
import org.apache.maven.eventspy.AbstractEventSpy;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.MavenExecutionResult;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.building.ModelProblem;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectBuildingException;
import org.apache.maven.project.ProjectBuildingResult;
import org.codehaus.plexus.PlexusContainer;

/**
 * Our Maven extension. Asked for the model, for jars or for a run plan, it takes over once the projects are read,
 * describes them and ends the run. Asked for "others" too, it stays to compile other languages. Otherwise
 * Maven builds as usual, and this reports the modules that fail.
 */
@Named
public final class Spy extends AbstractEventSpy {

    private final PlexusContainer container;

    @Inject
    public Spy(PlexusContainer container) {
        this.container = container;
    }

    @Override
    public void onEvent(Object given) throws IOException {
        if (given instanceof MavenExecutionResult && Daemon.wants("model")) {
            List<Json> errors = new ArrayList<>();
            ((MavenExecutionResult) given).getExceptions().forEach(error -> describe(error, errors));
            Daemon.send("refused", new Json().with("errors", errors));
            Runtime.getRuntime().halt(0);
        }
        if (!(given instanceof ExecutionEvent)) {
            return;
        }
        ExecutionEvent event = (ExecutionEvent) given;
        if (event.getType() == ExecutionEvent.Type.SessionStarted && (Daemon.wants("model") || Daemon.wants("plan"))) {
            try {
                if (Daemon.wants("others")) {
                    Resident.serve(new OtherCompiles(container, event.getSession()));
                }
                Daemon.send("described", new Json().with("projects", projectsOf(event.getSession())));
                Runtime.getRuntime().halt(0);
            } catch (Exception | LinkageError error) {
                error.printStackTrace();
                Runtime.getRuntime().halt(1);
            }
        } else if (event.getType() == ExecutionEvent.Type.ProjectFailed) {
            Json failure = new Json()
                .with("folder", event.getProject().getBasedir())
                .with("step", StepListener.failedStepOf(event.getProject()))
                .with("message", Daemon.reasonOf(event.getException()));
            Daemon.send("failed", failure);
        }
    }

    private List<Json> projectsOf(MavenSession session) throws Exception {
        List<Json> projects = new ArrayList<>();
        if (Daemon.wants("fetch")) {
            projects.add(Fetch.jars(container, session, Daemon.REQUEST.all("fetch")));
            return projects;
        }
        for (MavenProject project : session.getProjects()) {
            Lifecycle lifecycle = new Lifecycle(container, session, project);
            projects.add(Daemon.wants("plan") ? new PlanReader(lifecycle).read() : new ProjectReader(lifecycle).read());
        }
        return projects;
    }

    private static void describe(Throwable error, List<Json> errors) {
        if (error instanceof ProjectBuildingException && ((ProjectBuildingException) error).getResults() != null) {
            for (ProjectBuildingResult result : ((ProjectBuildingException) error).getResults()) {
                for (ModelProblem each : result.getProblems()) {
                    if (each.getSeverity() != ModelProblem.Severity.WARNING) {
                        Object file = new File(each.getSource()).isFile() ? each.getSource() : result.getPomFile();
                        Json place = new Json().with("file", file).with("line", each.getLineNumber());
                        errors.add(place.with("message", each.getMessage()));
                    }
                }
            }
        }
        if (errors.isEmpty()) {
            errors.add(new Json().with("message", String.valueOf(error.getMessage())));
        }
    }
}
