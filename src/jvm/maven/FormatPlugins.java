package javalspmcp;

import java.util.ArrayList;
import java.util.List;
import org.apache.maven.model.Build;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.model.Profile;
import org.apache.maven.project.MavenProject;

/** The plugins of a project that may format its sources: those in effect, then those of its own build's profiles. */
final class FormatPlugins {

    private FormatPlugins() {}

    static List<Object> of(MavenProject project) {
        List<Object> found = new ArrayList<>();
        add(found, project.getBuildPlugins(), null);
        // A parent from a repository has no folder, and offers much that a project never uses.
        for (MavenProject each = project; each != null && each.getBasedir() != null; each = each.getParent()) {
            Build build = each.getOriginalModel().getBuild();
            if (build != null && build.getPluginManagement() != null) {
                add(found, build.getPluginManagement().getPlugins(), null);
            }
            for (Profile profile : each.getOriginalModel().getProfiles()) {
                if (profile.getBuild() != null) {
                    add(found, profile.getBuild().getPlugins(), profile.getId());
                }
            }
        }
        return found;
    }

    private static void add(List<Object> found, List<Plugin> plugins, String profile) {
        for (Plugin plugin : plugins) {
            if (plugin.getArtifactId().matches(".*(format|fmt|spotless|prettier).*")) {
                StringBuilder settings = new StringBuilder().append(plugin.getConfiguration());
                for (PluginExecution execution : plugin.getExecutions()) {
                    settings.append(execution.getConfiguration());
                }
                found.add(
                    new Json().with("id", plugin.getArtifactId()).with("settings", settings).with("profile", profile)
                );
            }
        }
    }
}
