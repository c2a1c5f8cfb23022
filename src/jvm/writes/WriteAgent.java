package javalspmcp;

import java.io.File;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/**
 * The Java agent of a run that watches a field. Its argument is a folder with three lists: "tools" is the class path of
 * WriteRewriter, "classes" has the project's classes, and "fields" has each watch's class and field.
 */
public final class WriteAgent {

    private WriteAgent() {}

    public static void premain(String folder, Instrumentation instrumentation) throws Exception {
        List<URL> urls = new ArrayList<>();
        for (String each : linesOf(folder, "tools")) {
            urls.add(new File(each).toURI().toURL());
        }
        // The project may use ASM too, so ours is in a loader of its own.
        Object rewriter = new URLClassLoader(urls.toArray(new URL[0]), null)
            .loadClass("javalspmcp.WriteRewriter")
            .getConstructor(List.class, List.class)
            .newInstance(linesOf(folder, "classes"), linesOf(folder, "fields"));
        instrumentation.addTransformer((ClassFileTransformer) rewriter, true);
        instrumentation.retransformClasses(Field.class);
    }

    private static List<String> linesOf(String folder, String name) throws Exception {
        return Files.readAllLines(new File(folder, name).toPath());
    }
}
