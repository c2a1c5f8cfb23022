package javalspmcp;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.Mojo;
import org.apache.maven.plugin.MojoExecution;

/** Has Kotlin's plugin work out its compiler's arguments, so that the daemon can call that compiler itself. */
final class KotlinSetup {

    private static final String UTILITIES = "org.jetbrains.kotlin.compilerRunner.ArgumentUtils";

    private KotlinSetup() {}

    /** Null where only the plugin knows how to compile, or where there is nothing to compile so far. */
    static Json of(Lifecycle lifecycle, MojoExecution step, Mojo mojo) {
        // Maven's compiler plugins are built for another packaging of the compiler than the Build Tools API uses.
        if (!step.getPlugin().getDependencies().isEmpty()) {
            return null;
        }
        try {
            Parameters plugin = new Parameters(mojo);
            Object arguments = plugin.call("createCompilerArguments");
            List<File> roots = new ArrayList<>();
            for (Object root : (List<?>) plugin.call("getSourceDirs")) {
                if (((File) root).exists()) {
                    roots.add((File) root);
                }
            }
            plugin.call("configureCompilerArguments", arguments, plugin.call("createCompiler"), roots);
            // A version without that method leaves the arguments empty.
            if (new Parameters(arguments).call("getDestination") == null) {
                return null;
            }
            Class<?> utilities = Class.forName(UTILITIES, true, arguments.getClass().getClassLoader());
            Object line = new Parameters(utilities).call("convertArgumentsToStringList", arguments);
            String compiler = "org.jetbrains.kotlin:kotlin-build-tools-impl:" + step.getVersion();
            return line == null ? null : new Json().with("arguments", line).with("jars", lifecycle.toolJars(compiler));
        } catch (Exception | LinkageError notUnderstood) {
            return null;
        }
    }
}
