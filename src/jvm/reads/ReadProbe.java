package javalspmcp;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * What the rewritten classes call. Each new event is appended to the log at once, so that a halt loses nothing. An
 * entry is a word for its kind, a space, a path or name, and a zero byte.
 */
public final class ReadProbe {

    private static final String PROPERTY = "env.";

    /** These only pass a question about the environment on. */
    private static final Pattern GO_BETWEEN = Pattern.compile(
        "(javax?|jdk|sun|com\\.sun|groovy|org\\.codehaus\\.groovy|org\\.apache\\.groovy|kotlin|com\\.google\\.common" +
            "|org\\.gradle\\.internal\\.(classpath|instrumentation|configuration\\.inputs))\\..*|javalspmcp\\.ReadProbe"
    );

    private static final Pattern TOOL = Pattern.compile(
        "(org\\.(gradle|apache\\.maven|codehaus\\.plexus|eclipse\\.(aether|sisu)|fusesource|jline)" +
            "|net\\.rubygrapefruit)\\..*"
    );

    /** The classes of Gradle that look at the environment on behalf of a script. */
    private static final Pattern PROVIDER = Pattern.compile("org\\.gradle\\.api\\.internal\\.provider\\.sources\\..*");

    /** These only check that a source folder is no file. The first source in such a folder changes nothing. */
    private static final Pattern SOURCE_CHECK = Pattern.compile(
        "org\\.gradle\\..*\\.(DefaultSourceDirectorySet|CompilationSourceDirs)\\b.*"
    );

    /** The tool's methods that go through the whole environment. They may look each name up as they copy it. */
    private static final Set<String> COPIERS = ConcurrentHashMap.newKeySet();

    private static final Set<String> LOGGED = ConcurrentHashMap.newKeySet();

    /**
     * The very String objects under which Maven has stored variables. Code that copies all properties looks them up
     * by these objects, whereas a name from a pom is another object.
     */
    private static final Map<Object, Object> STORED_KEYS = Collections.synchronizedMap(new IdentityHashMap<>());

    /** Set while a thread is not recorded, which includes the time that it spends in this class. */
    private static final ThreadLocal<Boolean> PAUSED = new ThreadLocal<>();

    private static OutputStream log;
    private static volatile boolean isStarted;

    private ReadProbe() {}

    static void open(File file) throws IOException {
        log = new FileOutputStream(file, true);
    }

    static void start() {
        append("started", "");
        isStarted = true;
    }

    static void fail(Throwable error) {
        append("failed", error.toString());
    }

    /** For our own scripts, around a look at something that their result does not depend on. */
    public static void pause(boolean isPaused) {
        PAUSED.set(isPaused ? Boolean.TRUE : null);
    }

    public static void read(Object file) {
        touch("read", file);
    }

    public static void probe(Object file) {
        // Class loaders look for every class in every folder.
        if (file != null && !file.toString().endsWith(".class")) {
            touch("probe", file);
        }
    }

    public static void list(Object folder) {
        touch("list", folder);
    }

    public static void write(Object file) {
        touch("write", file);
    }

    /** It counts only if there is no such file or folder yet. */
    public static void create(Object file) {
        touch("create", file);
    }

    public static void copy(Object from, Object to) {
        read(from);
        write(to);
    }

    /** The mode is that of a RandomAccessFile, or the options of a channel. */
    public static void open(Object file, Object mode) {
        boolean writes = mode instanceof Set
            ? ((Set<?>) mode).contains(StandardOpenOption.WRITE) || ((Set<?>) mode).contains(StandardOpenOption.APPEND)
            : !"r".equals(mode);
        touch(writes ? "write" : "read", file);
    }

    public static void variable(Object name) {
        if (name != null && enter()) {
            try {
                String caller = caller();
                if (!COPIERS.contains(caller)) {
                    append(isTool(caller) ? "toolVariable" : "variable", name.toString());
                }
            } finally {
                pause(false);
            }
        }
    }

    /** The tools copy the whole environment for their own ends, which is no use of it by the build. */
    public static void allVariables() {
        if (enter()) {
            try {
                String caller = caller();
                if (isTool(caller)) {
                    COPIERS.add(caller);
                } else {
                    append("variable", "*");
                }
            } finally {
                pause(false);
            }
        }
    }

    /** Maven's settings may name a variable without the prefix. */
    public static void expression(Object name) {
        if (name != null) {
            getProperty(isProperty(name) ? name : PROPERTY.concat(name.toString()));
        }
    }

    public static void getProperty(Object key) {
        if (isProperty(key) && enter()) {
            try {
                if (!STORED_KEYS.containsKey(key)) {
                    append("variable", key.toString().substring(PROPERTY.length()));
                }
            } finally {
                pause(false);
            }
        }
    }

    public static void putProperty(Object key, Object value) {
        if (isProperty(key) && value instanceof String && enter()) {
            try {
                if (value.equals(System.getenv(key.toString().substring(PROPERTY.length())))) {
                    STORED_KEYS.put(key, key);
                }
            } finally {
                pause(false);
            }
        }
    }

    /** A JVM that inherits this agent records its own reads. Of any other process, only the arguments are known. */
    public static void spawn(Object processBuilder) {
        ProcessBuilder builder = (ProcessBuilder) processBuilder;
        List<String> command = builder.command();
        if (command.isEmpty() || !enter()) {
            return;
        }
        try {
            String program = new File(command.get(0)).getName().replaceFirst("\\.exe$", "");
            boolean inherits = builder.environment().getOrDefault("JAVA_TOOL_OPTIONS", "").contains("-javaagent:");
            if (command.contains("JavaProbe") || (program.equals("java") && inherits) || isTerminal(caller())) {
                return;
            }
            append("spawn", program);
            for (String argument : command) {
                File file = new File(argument.replaceFirst("^(-[\\w.-]+=|-I|@)", ""));
                boolean isWhole = file.isAbsolute() || builder.directory() == null;
                append("argument", (isWhole ? file : new File(builder.directory(), file.getPath())).getAbsolutePath());
            }
        } finally {
            pause(false);
        }
    }

    private static boolean isProperty(Object key) {
        return key instanceof String && ((String) key).startsWith(PROPERTY);
    }

    private static boolean enter() {
        if (!isStarted || PAUSED.get() != null) {
            return false;
        }
        pause(true);
        return true;
    }

    private static void touch(String kind, Object given) {
        if (given != null && enter()) {
            try {
                File file = new File(given.toString());
                String path = file.getAbsolutePath();
                boolean isIdle = kind.equals("create")
                    ? file.exists()
                    : LOGGED.contains(entry(kind, path)) ||
                      (kind.equals("probe") && SOURCE_CHECK.matcher(caller()).matches());
                if (!isIdle) {
                    append(kind, path);
                }
            } finally {
                pause(false);
            }
        }
    }

    /** The class and method that asks. */
    private static String caller() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (!GO_BETWEEN.matcher(frame.getClassName()).matches()) {
                return frame.getClassName() + "." + frame.getMethodName();
            }
        }
        return "";
    }

    /** These libraries run small programs to learn about the terminal. */
    private static boolean isTerminal(String caller) {
        return caller.startsWith("org.jline.") || caller.startsWith("org.fusesource.");
    }

    private static boolean isTool(String caller) {
        return caller.isEmpty() || (TOOL.matcher(caller).matches() && !PROVIDER.matcher(caller).matches());
    }

    private static String entry(String kind, String text) {
        return kind + " " + text.replace('\0', ' ') + "\0";
    }

    private static void append(String kind, String text) {
        String entry = entry(kind, text);
        if (log != null && LOGGED.add(entry)) {
            try {
                log.write(entry.getBytes(StandardCharsets.UTF_8));
            } catch (IOException diskIsFull) {
                // A log with a gap would pass for complete, so the build must not go on.
                Runtime.getRuntime().halt(1);
            }
        }
    }
}
