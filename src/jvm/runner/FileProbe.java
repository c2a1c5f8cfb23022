package javalspmcp;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Paths;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What the JDK's file classes call. Only files in the run's copy count. A file that a library reads counts for later
 * tests too, since the library may keep it. A class file that is read as data counts by its content. One that is read
 * to define the class does not, since the probes in the class tell which of its code runs.
 */
public final class FileProbe {

    private static final ThreadLocal<Boolean> BUSY = new ThreadLocal<>();
    /** The class files that a class loader has read, and from which no class of the project was defined yet. */
    private static final Set<String> LOADING = ConcurrentHashMap.newKeySet();
    private static volatile String base;

    private FileProbe() {}

    static void watch(String folder) {
        base = folder + File.separator;
    }

    /**
     * The kind is "file" for a read, "size" for a look at the attributes, "stat" for a look at whether it exists, and
     * "list" for a folder's names.
     */
    public static void touch(Object file, String kind) {
        if (base == null || file == null || BUSY.get() != null) {
            return;
        }
        BUSY.set(true);
        try {
            String absolute = Paths.get(file.toString()).toAbsolutePath().normalize().toString();
            if (absolute.startsWith(base)) {
                String path = absolute.substring(base.length()).replace(File.separatorChar, '/');
                if (!path.endsWith(".class")) {
                    noteFile(kind.equals("size") ? "file" : kind, path);
                } else if (kind.equals("file")) {
                    noteClassFile(path);
                } else if (isMissingFromPackage(new File(absolute))) {
                    Probe.hit(Probe.idOf("stat:" + path));
                }
            }
        } catch (InvalidPathException noFile) {
            return;
        } finally {
            BUSY.remove();
        }
    }

    static void defined(String name) {
        LOADING.removeIf(path -> path.endsWith("/" + name + ".class"));
    }

    /** What a loader has read and not defined with probes is data, or code that runs unobserved. */
    static void endPeriod() {
        for (String path : LOADING) {
            LOADING.remove(path);
            Probe.share(Probe.idOf("file:" + path));
        }
    }

    /** Class loaders look for every class in every folder. Only a class of the project's packages may yet appear. */
    private static boolean isMissingFromPackage(File file) {
        return file.getParentFile().isDirectory() && !file.exists();
    }

    private static void noteFile(String kind, String path) {
        Callers callers = Callers.current();
        int id = Probe.idOf(kind + ":" + path);
        if (callers.isProject()) {
            Probe.hit(id);
        } else if (kind.equals("list") && holdsClasses(new File(base, path))) {
            shareWithUsers(callers, id);
        } else {
            Probe.share(id);
        }
    }

    private static boolean holdsClasses(File folder) {
        String[] names = folder.list((parent, name) -> name.endsWith(".class"));
        return names != null && names.length > 0;
    }

    private static void noteClassFile(String path) {
        Callers callers = Callers.current();
        if (callers.isLoadingClass() && !callers.skipsCode()) {
            LOADING.add(path);
        } else {
            shareWithUsers(callers, Probe.idOf((callers.skipsCode() ? "scan:" : "file:") + path));
        }
    }

    /** A search of all classes must not count for every later test, but only for those that use the same library. */
    private static void shareWithUsers(Callers callers, int id) {
        Probe.hit(id);
        for (String library : callers.libraryNames()) {
            Probe.inherit(Probe.idOf("#library " + library), id);
        }
    }
}
