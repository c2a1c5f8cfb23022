package javalspmcp;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Records what a build tool reads. It has ReadRewriter put calls of ReadProbe into the JDK's classes for files,
 * variables and processes. Its argument is a folder: the file "tools" there lists the rewriter's class path, and
 * every JVM of the build appends to the file "log".
 */
public final class ReadAgent implements ClassFileTransformer {

    private static final String REWRITER = "javalspmcp.ReadRewriter";

    private static final List<String> JDK_CLASSES = Arrays.asList(
        "java.io.File",
        "java.io.FileInputStream",
        "java.io.FileOutputStream",
        "java.io.RandomAccessFile",
        "java.util.zip.ZipFile",
        "java.lang.ProcessBuilder",
        File.separatorChar == '/' ? "java.lang.ProcessEnvironment$StringEnvironment" : "java.lang.ProcessEnvironment"
    );

    /** Maven copies each variable into a property "env.NAME", and its versions keep these in different maps. */
    private static final List<String> MAPS = Arrays.asList(
        "java.util.HashMap",
        "java.util.LinkedHashMap",
        "java.util.Hashtable",
        "java.util.Properties",
        "java.util.concurrent.ConcurrentHashMap"
    );

    private final List<Class<?>> watched = new ArrayList<>();
    private final BiFunction<String, byte[], byte[]> rewriter;

    @SuppressWarnings("unchecked")
    private ReadAgent(File folder) throws IOException, ReflectiveOperationException {
        List<URL> urls = new ArrayList<>();
        for (String each : Files.readAllLines(new File(folder, "tools").toPath())) {
            urls.add(new File(each).toURI().toURL());
        }
        // The build tool has an ASM of its own, so ours is in a separate loader, together with its only user.
        ClassLoader loader = new URLClassLoader(urls.toArray(new URL[0]), null) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                Class<?> loaded = findLoadedClass(name);
                return loaded == null && name.equals(REWRITER) ? findClass(name) : super.loadClass(name, resolve);
            }
        };
        rewriter = (BiFunction<String, byte[], byte[]>) loader.loadClass(REWRITER).getConstructor().newInstance();
    }

    public static void premain(String folder, Instrumentation instrumentation) {
        // Gradle starts this class on each installed JDK, only to learn its version.
        if (System.getProperty("sun.java.command", "").equals("JavaProbe")) {
            return;
        }
        try {
            ReadProbe.open(new File(folder, "log"));
            new ReadAgent(new File(folder)).install(instrumentation);
            ReadProbe.start();
        } catch (Exception | LinkageError error) {
            ReadProbe.fail(error);
        }
    }

    private void install(Instrumentation instrumentation) throws ClassNotFoundException, UnmodifiableClassException {
        List<String> names = new ArrayList<>(JDK_CLASSES);
        if (System.getProperty("maven.multiModuleProjectDirectory") != null) {
            names.addAll(MAPS);
            // Maven 4 also uses Map.copyOf, which Java 8 lacks.
            if (!System.getProperty("java.specification.version").startsWith("1.")) {
                names.add("java.util.ImmutableCollections$MapN");
            }
        }
        for (String name : names) {
            watched.add(Class.forName(name, false, null));
        }
        Class<?> provider = FileSystems.getDefault().provider().getClass();
        for (; provider.getName().startsWith("sun.nio.fs."); provider = provider.getSuperclass()) {
            watched.add(provider);
        }
        instrumentation.addTransformer(this, true);
        instrumentation.retransformClasses(watched.toArray(new Class<?>[0]));
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        boolean isWatched = watched.contains(old) || (name != null && name.endsWith("/EnvarBasedValueSource"));
        try {
            return isWatched ? rewriter.apply(name, bytes) : null;
        } catch (RuntimeException | LinkageError error) {
            ReadProbe.fail(error);
            return null;
        }
    }
}
