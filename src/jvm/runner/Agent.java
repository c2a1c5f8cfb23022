package javalspmcp;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/** Puts probes into the project's classes as they are loaded. The files stay as javac wrote them. */
public final class Agent implements ClassFileTransformer {

    private static final Set<String> LOADED = Collections.synchronizedSet(new LinkedHashSet<>());
    private static volatile Set<String> own = Collections.emptySet();
    /** By name: a class file as it was, and with probes. */
    private static final Map<String, byte[][]> AHEAD = new ConcurrentHashMap<>();
    private static Request options;
    private static Agent agent;

    /** Gives null for a class that needs no probes. It has a loader of its own, as the project may use ASM too. */
    private final BiFunction<String, byte[], byte[]> instrumenter;

    @SuppressWarnings("unchecked")
    private Agent() throws IOException, ReflectiveOperationException {
        List<URL> urls = new ArrayList<>();
        for (File each : options.files("tool")) {
            urls.add(each.toURI().toURL());
        }
        Class<?> type = new URLClassLoader(urls.toArray(new URL[0]), null).loadClass("javalspmcp.Instrumenter");
        instrumenter = (BiFunction<String, byte[], byte[]>) type.getConstructor().newInstance();
    }

    public static void premain(String line, Instrumentation instrumentation) throws Exception {
        options = new Request(line);
        readOwn();
        // The probes must not be first loaded from inside a file operation.
        Probe.hit(Probe.idOf("*"));
        FileProbe.touch(null, "file");
        agent = new Agent();
        instrumentation.addTransformer(agent, true);
        List<Class<?>> watched = new ArrayList<>(
            Arrays.asList(File.class, FileInputStream.class, RandomAccessFile.class, ProcessBuilder.class)
        );
        Class<?> provider = FileSystems.getDefault().provider().getClass();
        for (; provider.getName().startsWith("sun.nio.fs."); provider = provider.getSuperclass()) {
            watched.add(provider);
        }
        instrumentation.retransformClasses(watched.toArray(new Class<?>[0]));
    }

    private static void readOwn() throws IOException {
        own = new HashSet<>(Files.readAllLines(Paths.get(options.one("own"))));
    }

    /** By internal name: whether the project compiles the class. */
    public static boolean isOwn(String name) {
        return own.contains(name);
    }

    /** Without loading it, since it may yet be edited. */
    static void instrumentAhead(String name) throws IOException {
        URL url = ClassLoader.getSystemResource(name + ".class");
        if (url != null && url.getProtocol().equals("file")) {
            byte[] bytes = Files.readAllBytes(Paths.get(URI.create(url.toString())));
            AHEAD.put(name, new byte[][] { bytes, agent.instrumenter.apply(name, bytes) });
        }
    }

    static boolean isRecording() {
        return options != null;
    }

    /** False if one of the classes that changed since this JVM started is loaded already. */
    static boolean begin(List<String> changed) throws IOException {
        if (isRecording()) {
            readOwn();
            FileProbe.watch(options.one("base"));
        }
        return changed.stream().noneMatch(LOADED::contains);
    }

    /** Lists the classes that this run needed, for the next JVM to prepare. */
    static void saveLoaded(String file) throws IOException {
        if (isRecording()) {
            Files.write(Paths.get(file), Arrays.asList(LOADED.toArray(new String[0])));
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (name == null || (loader != null && loader == instrumenter.getClass().getClassLoader())) {
            return null;
        }
        LOADED.add(name);
        try {
            if (isOwn(name)) {
                Class.forName(Probe.class.getName(), false, loader);
                Probe.hit(Probe.idOf(name));
            }
            byte[][] ready = AHEAD.remove(name);
            return ready != null && Arrays.equals(ready[0], bytes) ? ready[1] : instrumenter.apply(name, bytes);
        } catch (ClassNotFoundException | RuntimeException | LinkageError | StackOverflowError cannotProbe) {
            Probe.share(Probe.UNKNOWN);
            return null;
        }
    }
}
