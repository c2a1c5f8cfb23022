package javalspmcp;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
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
import java.util.Hashtable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.zip.CRC32;

/**
 * Puts probes into the project's classes as they are loaded, and into the few classes of the JDK and of test frameworks
 * through which tests get their other inputs. The files stay as javac wrote them.
 */
public final class Agent implements ClassFileTransformer {

    private static final Set<String> LOADED = Collections.synchronizedSet(new LinkedHashSet<>());
    private static volatile Set<String> own = Collections.emptySet();
    /** By name: a class file as it was, and with probes. */
    private static final Map<String, byte[][]> AHEAD = new ConcurrentHashMap<>();
    private static Request options;
    private static Agent agent;
    private static Instrumentation instrumentation;

    /** Gives null for a class that needs no probes. It has a loader of its own, as the project may use ASM too. */
    private final BiFunction<String, byte[], byte[]> instrumenter;

    private Agent() throws IOException, ReflectiveOperationException {
        instrumenter = rewriter(options, "javalspmcp.Instrumenter");
    }

    /** One of the classes of src/jvm/bytecode that take a class's name and bytes, and give new bytes. */
    @SuppressWarnings("unchecked")
    static BiFunction<String, byte[], byte[]> rewriter(Request given, String name)
        throws IOException, ReflectiveOperationException {
        List<URL> urls = new ArrayList<>();
        for (File each : given.files("tool")) {
            urls.add(each.toURI().toURL());
        }
        Class<?> type = new URLClassLoader(urls.toArray(new URL[0]), null).loadClass(name);
        return (BiFunction<String, byte[], byte[]>) type.getConstructor().newInstance();
    }

    public static void premain(String line, Instrumentation given) throws Exception {
        options = new Request(line);
        instrumentation = given;
        readOwn();
        // The probes must not be first loaded from inside an operation that they observe.
        Probe.hit(Probe.idOf("*"));
        FileProbe.touch(null, "file");
        JdkProbe.found(null);
        agent = new Agent();
        // A transformer that cannot retransform comes before all that can, and before those of later agents. So it sees
        // javac's bytes, and its probes stay when a mocking library retransforms a class.
        instrumentation.addTransformer(agent, false);
        probeJdk();
    }

    private static void probeJdk() throws ClassNotFoundException, UnmodifiableClassException {
        List<Class<?>> watched = new ArrayList<>(
            Arrays.asList(File.class, FileInputStream.class, RandomAccessFile.class, ProcessBuilder.class)
        );
        watched.addAll(Arrays.asList(System.class, Class.class, ClassLoader.class, Properties.class, Hashtable.class));
        boolean isWindows = File.separatorChar == '\\';
        watched.add(Class.forName("java.lang.ProcessEnvironment" + (isWindows ? "" : "$StringEnvironment")));
        Class<?> provider = FileSystems.getDefault().provider().getClass();
        for (; provider.getName().startsWith("sun.nio.fs."); provider = provider.getSuperclass()) {
            watched.add(provider);
        }
        // It stays, so that the probes come back when another agent retransforms one of these classes.
        ClassFileTransformer transformer = new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain at, byte[] bytes) {
                return old != null && watched.contains(old) ? agent.instrument(loader, name, bytes) : null;
            }
        };
        instrumentation.addTransformer(transformer, true);
        instrumentation.retransformClasses(watched.toArray(new Class<?>[0]));
    }

    /** Makes a field readable. Its package is opened to the agent's module alone, so tests gain no access. */
    static Field opened(Field field) {
        try {
            field.setAccessible(true);
        } catch (RuntimeException isInClosedPackage) {
            open(field.getDeclaringClass());
            field.setAccessible(true);
        }
        return field;
    }

    /** This calls by reflection what Java 8 lacks. */
    private static void open(Class<?> type) {
        try {
            Method getModule = Class.class.getMethod("getModule");
            Object name = Class.class.getMethod("getPackageName").invoke(type);
            Map<?, ?> opens = Collections.singletonMap(name, Collections.singleton(getModule.invoke(Agent.class)));
            Set<?> noSet = Collections.emptySet();
            Map<?, ?> noMap = Collections.emptyMap();
            Class<?>[] types = { getModule.getReturnType(), Set.class, Map.class, Map.class, Set.class, Map.class };
            Method redefine = Instrumentation.class.getMethod("redefineModule", types);
            redefine.invoke(instrumentation, getModule.invoke(type), noSet, noMap, opens, noSet, noMap);
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }

    private static void readOwn() throws IOException {
        own = new HashSet<>(Files.readAllLines(Paths.get(options.one("own"))));
    }

    /** By internal name: whether the project compiles the class. */
    public static boolean isOwn(String name) {
        return own.contains(name);
    }

    static boolean isOwn(Class<?> type) {
        return type.getClassLoader() != null && isOwn(nameOf(type));
    }

    static String nameOf(Class<?> type) {
        return type.getName().replace('.', '/');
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
            SharedState.begin();
            FileProbe.watch(options.one("base"));
            JdkProbe.watch();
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
        return loader == null ? null : instrument(loader, name, bytes);
    }

    private byte[] instrument(ClassLoader loader, String name, byte[] bytes) {
        try {
            if (isOwn(name)) {
                noteDefinition(name, bytes);
            }
            byte[][] ready = AHEAD.remove(name);
            boolean isReady = ready != null && Arrays.equals(ready[0], bytes) && !Sites.areInClass(name);
            byte[] probed = isReady ? ready[1] : instrumenter.apply(name, bytes);
            if (probed != null) {
                // A class whose loader hides the probes must stay as it is.
                Class.forName(Probe.class.getName(), false, loader);
            }
            return probed;
        } catch (ClassNotFoundException | RuntimeException | LinkageError | StackOverflowError cannotProbe) {
            Probe.fail(name.replace('/', '.') + " could not be instrumented (" + cannotProbe + ")");
            return null;
        }
    }

    /** By the checksum the daemon sees whether a class loader or another agent has rewritten the class. */
    private static void noteDefinition(String name, byte[] bytes) {
        CRC32 checksum = new CRC32();
        checksum.update(bytes, 0, bytes.length);
        Probe.hit(Probe.idOf(name));
        Probe.inherit(Probe.idOf(name), Probe.idOf("#defined " + name + " " + checksum.getValue()));
        FileProbe.defined(name);
    }
}
