package javalspmcp;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.PlexusContainer;

/**
 * Keeps Maven running, and runs a step that compiles another language whenever the daemon names one. The daemon has put
 * javac's classes into the output folders by then. A module's generators run once, before its first such step.
 */
final class OtherCompiles implements Resident {

    private final Map<String, Lifecycle> unread = new HashMap<>();
    private final Map<String, OtherStep> steps = new HashMap<>();

    OtherCompiles(PlexusContainer container, MavenSession session) throws IOException {
        for (MavenProject project : session.getProjects()) {
            Lifecycle lifecycle = new Lifecycle(container, session, project);
            lifecycle.offerClasses();
            unread.put(project.getBasedir().getPath(), lifecycle);
        }
    }

    @Override
    public Object answer(Request request) throws Exception {
        Lifecycle lifecycle = unread.remove(request.one("folder"));
        if (lifecycle != null) {
            lifecycle.enter();
            new ProjectReader(lifecycle).prepareOthers().forEach(step -> steps.put(step.name(), step));
        }
        OtherStep step = steps.get(request.one("step"));
        if (step == null) {
            throw new IllegalStateException("the build has no step " + request.one("step"));
        }
        return step.run();
    }
}
