package javalspmcp;

import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.maven.execution.MavenSession;
import org.codehaus.plexus.PlexusContainer;
import org.codehaus.plexus.component.repository.exception.ComponentLookupException;
import org.eclipse.aether.DefaultRepositorySystemSession;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.repository.RepositoryPolicy;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.VersionRangeRequest;
import org.eclipse.aether.resolution.VersionRangeResult;
import org.eclipse.aether.transfer.MetadataNotFoundException;

/** Resolves jars, and lists the versions of a library, through the project's repositories. */
final class Fetch {

    private Fetch() {}

    /** Takes group:artifact:version, with a classifier after it if there is one. Without a version, it lists them. */
    static Json jars(PlexusContainer container, MavenSession session, List<String> wanted)
        throws ComponentLookupException {
        Map<File, String> coordinates = new LinkedHashMap<>();
        Map<String, String> missing = new LinkedHashMap<>();
        Map<String, List<String>> versions = new LinkedHashMap<>();
        RepositorySystem system = container.lookup(RepositorySystem.class);
        Set<RemoteRepository> all = new LinkedHashSet<>(session.getTopLevelProject().getRemoteProjectRepositories());
        session.getProjects().forEach(project -> all.addAll(project.getRemoteProjectRepositories()));
        List<RemoteRepository> repositories = new ArrayList<>(all);
        for (String each : wanted) {
            String[] parts = (each + "::").split(":", -1);
            try {
                if (parts[2].isEmpty()) {
                    VersionRangeResult result = versionsOf(system, session, each, repositories);
                    versions.put(
                        each,
                        result.getVersions().stream().map(Object::toString).collect(Collectors.toList())
                    );
                    for (Exception error : result.getExceptions()) {
                        if (!(error instanceof MetadataNotFoundException) || session.isOffline()) {
                            missing.put(each, error.getMessage());
                        }
                    }
                    continue;
                }
                Artifact artifact = new DefaultArtifact(parts[0], parts[1], parts[3], "jar", parts[2]);
                ArtifactRequest request = new ArtifactRequest(artifact, repositories, null);
                File file = system.resolveArtifact(session.getRepositorySession(), request).getArtifact().getFile();
                coordinates.put(file, each);
            } catch (RepositoryException error) {
                missing.put(each, error.getMessage());
            }
        }
        return new Json().with("coordinates", coordinates).with("missing", missing).with("versions", versions);
    }

    /** Oldest first, from the repositories that answer. */
    private static VersionRangeResult versionsOf(
        RepositorySystem system,
        MavenSession session,
        String library,
        List<RemoteRepository> repositories
    ) throws RepositoryException {
        DefaultRepositorySystemSession fresh = new DefaultRepositorySystemSession(session.getRepositorySession());
        fresh.setUpdatePolicy(RepositoryPolicy.UPDATE_POLICY_ALWAYS);
        Artifact all = new DefaultArtifact(library + ":[,)");
        return system.resolveVersionRange(fresh, new VersionRangeRequest(all, repositories, null));
    }
}
