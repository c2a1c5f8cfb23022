package javalspmcp;

import java.util.regex.Pattern;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;

/** Which steps of a lifecycle bear on what javac is given. */
final class Steps {

    private static final String COMPILER = "maven-compiler-plugin";
    private static final Pattern OTHER_COMPILERS = Pattern.compile("(kotlin|scala)-maven-plugin|gmavenplus-plugin");
    private static final Pattern CONFIGURING = Pattern.compile(
        "(build-helper|properties)-maven-plugin|maven-toolchains-plugin"
    );
    private static final Pattern SOURCE_PHASES = Pattern.compile("(generate|process)-(test-)?sources");

    /** These check or rewrite sources, or work on other things, in the phases that are meant for generators. */
    private static final Pattern UNRELATED = Pattern.compile(
        "format|spotless|impsort|^fmt-|prettier|whitespace|sortpom|rewrite" +
            "|licen[sc]e|copyright|checkstyle|enforcer|-rat-|pmd|spotbugs|frontend|buildnumber" +
            "|git-commit|remote-resources" +
            "|flatten|bundle|^bnd-|cyclonedx|spdx|jacoco|asciidoc|javadoc|source-plugin"
    );

    private Steps() {}

    /** Drops what will not be run, so that Maven need not download it. */
    static void prune(MavenProject project) {
        project
            .getBuild()
            .getPlugins()
            .removeIf(plugin -> UNRELATED.matcher(plugin.getArtifactId()).find());
        for (Plugin plugin : project.getBuild().getPlugins()) {
            String name = plugin.getArtifactId();
            if (
                !name.equals(COMPILER) &&
                !OTHER_COMPILERS.matcher(name).matches() &&
                !CONFIGURING.matcher(name).matches()
            ) {
                plugin
                    .getExecutions()
                    .removeIf(each -> each.getPhase() != null && !SOURCE_PHASES.matcher(each.getPhase()).matches());
            }
        }
    }

    static boolean bindsCompiler(Plugin plugin) {
        return (
            (plugin.getArtifactId().equals(COMPILER) || OTHER_COMPILERS.matcher(plugin.getArtifactId()).matches()) &&
            plugin
                .getExecutions()
                .stream()
                .anyMatch(each -> !each.getGoals().isEmpty())
        );
    }

    static boolean isCompiler(MojoExecution step) {
        return step.getArtifactId().equals(COMPILER) && step.getGoal().matches("compile|testCompile");
    }

    /** Whether the step only sets properties, source roots or the JDK. */
    static boolean onlyConfigures(MojoExecution step) {
        return (
            (CONFIGURING.matcher(step.getArtifactId()).matches() &&
                !step.getGoal().matches("attach-.*|remove-.*|write-.*|reserve-.*")) ||
            step.getGoal().matches("add(Test)?Sources")
        );
    }

    /** The language that the step compiles, if that is Kotlin, Groovy or Scala. */
    static String languageOf(MojoExecution step) {
        String plugin = step.getArtifactId();
        if (!OTHER_COMPILERS.matcher(plugin).matches() || !step.getGoal().matches("(test-|test)?[cC]ompile(Tests)?")) {
            return null;
        }
        return plugin.startsWith("kotlin") ? "Kotlin" : plugin.startsWith("scala") ? "Scala" : "Groovy";
    }

    /** Whether a plugin that we do not know as such a compiler may be one, or may call one. */
    static boolean mayCompileOthers(Plugin plugin) {
        String names = plugin.getKey() + plugin.getDependencies();
        return (
            !OTHER_COMPILERS.matcher(plugin.getArtifactId()).matches() &&
            names.matches("(?is).*(kotlin|groovy|gmaven|scala|sbt|exec-maven|antrun).*")
        );
    }

    static boolean suppliesSources(MojoExecution step) {
        return onlyConfigures(step) || SOURCE_PHASES.matcher(String.valueOf(step.getLifecyclePhase())).matches();
    }
}
