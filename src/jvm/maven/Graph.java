package javalspmcp;

import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.model.Dependency;
import org.apache.maven.model.InputLocation;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.graph.DependencyNode;
import org.eclipse.aether.util.graph.manager.DependencyManagerUtils;
import org.eclipse.aether.util.graph.transformer.ConflictResolver;

/** One project's dependency graph, with the requests that lost. src/build/invocation/report.ts has its type. */
final class Graph {

    private final List<Json> libraries = new ArrayList<>();
    private final List<Json> edges = new ArrayList<>();
    private final Map<DependencyNode, Integer> numbers = new IdentityHashMap<>();
    private final Map<String, File> files = new HashMap<>();
    private final Map<String, Dependency> declared = new HashMap<>();
    private final Map<String, Dependency> managed = new HashMap<>();

    /** The project must show the resolved artifacts of all scopes. */
    Graph(MavenProject project) {
        for (Artifact each : project.getArtifacts()) {
            files.put(
                keyOf(each.getGroupId(), each.getArtifactId(), each.getType(), each.getClassifier()),
                each.getFile()
            );
        }
        project.getDependencies().forEach(each -> declared.put(each.getManagementKey(), each));
        if (project.getDependencyManagement() != null) {
            project
                .getDependencyManagement()
                .getDependencies()
                .forEach(each -> managed.put(each.getManagementKey(), each));
        }
    }

    /** The project's pom and its parents, nearest first, each with its active profiles. */
    static List<Json> pomsOf(MavenProject project) {
        List<Json> poms = new ArrayList<>();
        for (MavenProject each = project; each != null; each = each.getParent()) {
            InputLocation location = each.getOriginalModel().getLocation("");
            String id = each.getGroupId() + ":" + each.getArtifactId() + ":" + each.getVersion();
            poms.add(
                new Json()
                    .with("id", id)
                    .with("file", each.getFile() != null || location == null ? each.getFile() : fileOf(location))
                    .with("profiles", project.getInjectedProfileIds().getOrDefault(id, Collections.emptyList()))
            );
        }
        return poms;
    }

    Json of(DependencyNode root) {
        numbers.put(root, -1);
        number(root, true);
        connect(root);
        return new Json().with("libraries", libraries).with("edges", edges);
    }

    private static String keyOf(String group, String artifact, String type, String classifier) {
        return (
            group + ":" + artifact + ":" + type + (classifier == null || classifier.isEmpty() ? "" : ":" + classifier)
        );
    }

    private static String fileOf(InputLocation location) {
        return location.getSource() == null ? null : location.getSource().getLocation();
    }

    private static DependencyNode winnerOver(DependencyNode node) {
        return (DependencyNode) node.getData().get(ConflictResolver.NODE_DATA_WINNER);
    }

    private void number(DependencyNode parent, boolean isDirect) {
        for (DependencyNode node : parent.getChildren()) {
            if (winnerOver(node) == null && !numbers.containsKey(node)) {
                numbers.put(node, libraries.size());
                libraries.add(describe(node, isDirect));
                number(node, false);
            }
        }
    }

    private void connect(DependencyNode root) {
        List<DependencyNode> nodes = new ArrayList<>(numbers.keySet());
        nodes.sort((a, b) -> numbers.get(a) - numbers.get(b));
        for (DependencyNode parent : nodes) {
            for (DependencyNode node : parent.getChildren()) {
                Integer target = numbers.get(winnerOver(node) == null ? node : winnerOver(node));
                String unmanaged = parent == root ? null : DependencyManagerUtils.getPremanagedVersion(node);
                if (target != null) {
                    edges.add(
                        new Json()
                            .with("from", numbers.get(parent))
                            .with("to", target)
                            .with("asked", unmanaged != null ? unmanaged : node.getArtifact().getBaseVersion())
                    );
                }
            }
        }
    }

    private Json describe(DependencyNode node, boolean isDirect) {
        org.eclipse.aether.artifact.Artifact artifact = node.getArtifact();
        String type = artifact.getProperty("type", artifact.getExtension());
        String key = keyOf(artifact.getGroupId(), artifact.getArtifactId(), type, artifact.getClassifier());
        // A type such as test-jar implies a classifier that the pom does not spell out.
        String brief = keyOf(artifact.getGroupId(), artifact.getArtifactId(), type, null);
        Map<String, Dependency> setters = isDirect ? declared : managed;
        Dependency setter = setters.getOrDefault(key, type.equals("jar") ? null : setters.get(brief));
        InputLocation location = setter == null ? null : setter.getLocation("version");
        File file = files.get(key);
        Json library = new Json()
            .with("name", artifact.getGroupId() + ":" + artifact.getArtifactId())
            .with("version", artifact.getBaseVersion())
            .with("classifier", artifact.getClassifier().isEmpty() ? null : artifact.getClassifier())
            .with("scope", node.getDependency().getScope())
            .with("files", file == null ? Collections.emptyList() : Collections.singletonList(file));
        if (location == null || location.getSource() == null) {
            return library;
        }
        return library.with(
            "setAt",
            new Json()
                .with("pom", location.getSource().getModelId())
                .with("file", fileOf(location))
                .with("line", location.getLineNumber())
                .with("column", location.getColumnNumber())
        );
    }
}
