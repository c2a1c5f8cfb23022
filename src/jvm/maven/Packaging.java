package javalspmcp;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.maven.model.Plugin;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** What makes a project a Java module only once it is a jar: a name in its manifest, or a descriptor from ModiTect. */
final class Packaging {

    private final MavenProject project;
    private final List<Xpp3Dom> nodes = new ArrayList<>();

    Packaging(MavenProject project) {
        this.project = project;
        for (Plugin plugin : project.getBuildPlugins()) {
            nodes.addAll(nodesOf((Xpp3Dom) plugin.getConfiguration()));
            plugin.getExecutions().forEach(each -> nodes.addAll(nodesOf((Xpp3Dom) each.getConfiguration())));
        }
    }

    static List<Xpp3Dom> nodesOf(Xpp3Dom node) {
        List<Xpp3Dom> all = new ArrayList<>();
        if (node != null) {
            all.add(node);
            Arrays.stream(node.getChildren()).forEach(child -> all.addAll(nodesOf(child)));
        }
        return all;
    }

    String moduleName() {
        for (Xpp3Dom node : nodes) {
            Xpp3Dom name = node.getName().equals("moduleInfo") ? node.getChild("name") : node;
            boolean isName = name != node || node.getName().equals("Automatic-Module-Name");
            if (isName && name != null && name.getValue() != null && name.getValue().matches("[\\w.]+")) {
                return name.getValue();
            }
        }
        return null;
    }

    /** The folder that holds the descriptor's source. */
    File descriptorRoot() throws IOException {
        for (Xpp3Dom node : nodes) {
            if (node.getName().equals("moduleInfoFile") && node.getValue() != null) {
                return project.getBasedir().toPath().resolve(node.getValue()).getParent().toFile();
            }
            if (node.getName().equals("moduleInfoSource") && node.getValue() != null) {
                Path root = Paths.get(project.getBuild().getDirectory(), "generated-sources", "moditect");
                Files.createDirectories(root);
                Files.write(root.resolve("module-info.java"), node.getValue().getBytes(StandardCharsets.UTF_8));
                return root.toFile();
            }
        }
        return null;
    }
}
