package javalspmcp;

import java.io.File;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.maven.execution.MavenSession;
import org.codehaus.plexus.PlexusContainer;
import org.codehaus.plexus.component.repository.exception.ComponentLookupException;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;

/** Resolves jars that a run needs through the project's repositories. */
final class Fetch {

    private Fetch() {}

    /** Takes group:artifact:version, with a classifier after it if there is one. */
    static Json jars(PlexusContainer container, MavenSession session, List<String> wanted)
        throws ComponentLookupException {
        Map<File, String> coordinates = new LinkedHashMap<>();
        Map<String, String> missing = new LinkedHashMap<>();
        for (String each : wanted) {
            String[] parts = (each + ":").split(":", -1);
            ArtifactRequest request = new ArtifactRequest(
                new DefaultArtifact(parts[0], parts[1], parts[3], "jar", parts[2]),
                session.getTopLevelProject().getRemoteProjectRepositories(),
                null
            );
            try {
                RepositorySystem system = container.lookup(RepositorySystem.class);
                coordinates.put(
                    system.resolveArtifact(session.getRepositorySession(), request).getArtifact().getFile(),
                    each
                );
            } catch (ArtifactResolutionException error) {
                missing.put(each, error.getMessage());
            }
        }
        return new Json().with("coordinates", coordinates).with("missing", missing);
    }
}
