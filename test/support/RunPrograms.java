import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** Compiles and runs the `Main` in each of a folder's numbered folders, and writes what it prints beside it. */
public final class RunPrograms {

    private RunPrograms() {}

    public static void main(String[] args) throws Exception {
        for (int index = 0; index < Integer.parseInt(args[1]); index++) {
            Path folder = Path.of(args[0], String.valueOf(index));
            String source = folder.resolve("Main.java").toString();
            if (ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", "-nowarn", source) != 0) {
                throw new IllegalStateException(source + " does not compile");
            }
            try (
                PrintStream out = new PrintStream(folder.resolve("output").toFile(), StandardCharsets.UTF_8);
                URLClassLoader loader = new URLClassLoader(new URL[] { folder.toUri().toURL() }, null)
            ) {
                System.setOut(out);
                loader.loadClass("Main").getMethod("main", String[].class).invoke(null, (Object) new String[0]);
            }
        }
    }
}
