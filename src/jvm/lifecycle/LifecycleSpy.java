package javalspmcp;

import java.io.IOException;
import javax.inject.Inject;
import javax.inject.Named;
import org.apache.maven.eventspy.AbstractEventSpy;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.PlexusContainer;

/**
 * A Maven extension for a run's copy of the project. Asked for a plan, it takes over once the projects are read, and
 * describes how each would run its tests. Otherwise Maven builds as usual, and this reports the modules that fail.
 */
@Named
public final class LifecycleSpy extends AbstractEventSpy {

    private final PlexusContainer container;

    @Inject
    public LifecycleSpy(PlexusContainer container) {
        this.container = container;
    }

    @Override
    public void onEvent(Object given) throws IOException {
        if (!(given instanceof ExecutionEvent)) {
            return;
        }
        ExecutionEvent event = (ExecutionEvent) given;
        if (event.getType() == ExecutionEvent.Type.SessionStarted && Daemon.wantsPlan()) {
            try {
                for (MavenProject project : event.getSession().getProjects()) {
                    Daemon.send("project", new PlanReader(container, event.getSession(), project).read());
                }
                Daemon.send("done", new Json());
            } catch (IOException | RuntimeException | LinkageError error) {
                error.printStackTrace();
            }
            Runtime.getRuntime().halt(0);
        } else if (event.getType() == ExecutionEvent.Type.ProjectFailed) {
            Json failure = new Json()
                .with("folder", event.getProject().getBasedir())
                .with("step", TestStepListener.failedStepOf(event.getProject()))
                .with("message", Daemon.reasonOf(event.getException()));
            Daemon.send("failed", failure);
        }
    }
}
