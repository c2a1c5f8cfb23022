import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles and runs the program in each of a folder's numbered folders, and writes what it prints there. */
public final class RunPrograms {

    private RunPrograms() {}

    public static void main(String[] args) throws Exception {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        List<String> options = List.of("-proc:none", "-nowarn");
        for (int index = 0; index < Integer.parseInt(args[1]); index++) {
            Path folder = Path.of(args[0], String.valueOf(index), "src");
            try (Stream<Path> sources = Files.list(folder.resolve("made"))) {
                var units = files.getJavaFileObjectsFromPaths(sources.toList());
                if (!javac.getTask(null, files, null, options, null, units).call()) {
                    throw new IllegalStateException(folder + " does not compile");
                }
            }
            try (PrintStream out = new PrintStream(folder.resolveSibling("output").toFile(), StandardCharsets.UTF_8)) {
                System.setOut(out);
                run(folder);
                run(folder, "early");
                run(folder, "late");
            }
        }
    }

    /** Each run loads the classes anew, so that their initializers run again. */
    private static void run(Path folder, String... args) throws Exception {
        try (URLClassLoader loader = new URLClassLoader(new URL[] { folder.toUri().toURL() }, null)) {
            loader.loadClass("made.Main").getMethod("main", String[].class).invoke(null, (Object) args);
        } catch (InvocationTargetException | ExceptionInInitializerError error) {
            System.out.print(" ended by " + error.getCause().getClass());
        }
    }
}
