package javalspmcp;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Paths;
import java.util.regex.Pattern;

/** What the JDK's file classes call. Only files in the run's copy count. */
public final class FileProbe {

    private static final Pattern JDK = Pattern.compile("(javax?|jdk|sun|com\\.sun|javalspmcp)\\..*");
    private static final ThreadLocal<Boolean> BUSY = new ThreadLocal<>();
    private static volatile String base;

    private FileProbe() {}

    static void watch(String folder) {
        base = folder + File.separator;
    }

    /** The kind is "file" for a read, "stat" for a look at whether it exists, and "list" for a folder's names. */
    public static void touch(Object file, String kind) {
        if (base == null || file == null || BUSY.get() != null) {
            return;
        }
        BUSY.set(true);
        try {
            String given = file.toString();
            // Class loaders look for every class in every folder.
            if (!kind.equals("stat") || !given.endsWith(".class")) {
                String path = Paths.get(given).toAbsolutePath().normalize().toString();
                if (path.startsWith(base)) {
                    note(kind, path.substring(base.length()).replace(File.separatorChar, '/'));
                }
            }
        } catch (InvalidPathException noFile) {
            return;
        } finally {
            BUSY.remove();
        }
    }

    /** Nothing tells what another process reads. */
    public static void spawn() {
        Probe.hit(Probe.UNKNOWN);
    }

    private static void note(String kind, String path) {
        String reader = "";
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            String type = frame.getClassName();
            if (frame.getMethodName().equals("defineClass")) {
                return;
            }
            if (!JDK.matcher(type).matches() || type.startsWith("java.util.ResourceBundle")) {
                reader = type;
                break;
            }
        }
        boolean isOwn = Agent.isOwn(reader.replace('.', '/'));
        // Frameworks read class files for their annotations and signatures. ArchUnit reads the code too.
        boolean isScan = path.endsWith(".class") && !isOwn && !reader.contains(".archunit.");
        int id = Probe.idOf((isScan ? "scan" : kind) + ":" + path);
        if (isOwn) {
            Probe.hit(id);
        } else {
            Probe.share(id);
        }
    }
}
