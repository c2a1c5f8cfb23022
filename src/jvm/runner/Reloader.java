package javalspmcp;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Manifest;
import java.util.regex.Pattern;

/**
 * Loads the class path anew, with one class replaced. So the static fields of the project and of its libraries start as
 * in a new JVM. Only the JDK and a few test libraries are shared with earlier trials, which is what saves the time.
 */
final class Reloader extends URLClassLoader {

    private static final String OURS = "javalspmcp.";

    /** These keep nothing between runs that decides a test. TestNG does, so it and our driver for it are reloaded. */
    private static final Pattern SHARED = Pattern.compile(
        "javalspmcp\\.(?!TestNg).*|(junit|org\\.junit(?!\\.support)|org\\.(opentest4j|apiguardian|hamcrest)" +
            "|org\\.(assertj\\.core|mockito(?!\\.testng)|objenesis)|net\\.bytebuddy" +
            "|org\\.apache\\.maven\\.surefire(?!\\.testng))\\..*"
    );

    /** A class that holds all the names of one row may change state of the JDK that `JdkState` cannot put back. */
    private static final String[][] LASTING = {
        { "java/util/logging/", "addHandler" },
        { "java/util/logging/", "removeHandler" },
        { "java/util/logging/", "setLevel" },
        { "java/util/logging/", "setFilter" },
        { "java/util/logging/", "setUseParentHandlers" },
        { "java/util/logging/LogManager" },
        { "java/security/Security", "addProvider" },
        { "java/security/Security", "insertProviderAt" },
        { "java/security/Security", "removeProvider" },
        { "java/security/Security", "setProperty" },
        { "java/sql/DriverManager" },
        { "javax/management/", "registerMBean" },
        { "javax/naming/spi/NamingManager" },
        { "javax/imageio/spi/IIORegistry" },
        { "javax/swing/UIManager" },
        { "java/time/zone/ZoneRulesProvider" },
        { "java/util/prefs/" },
        { "java/lang/Process;" },
        { "java/lang/instrument/" },
        { "java/net/", "setDefault" },
        { "javax/net/ssl/", "setDefault" },
        { "java/net/URL", "HandlerFactory" },
        { "java/lang/System", "setSecurityManager" },
        { "java/lang/System", "loadLibrary" },
        { "java.lang.ProcessEnvironment" },
        { "getenv", "setAccessible" },
    };

    /** Empty for a class that is shared or missing. */
    private static final Map<String, Optional<ClassFile>> FILES = new ConcurrentHashMap<>();

    private static String run;

    private final String replaced;
    private final byte[] replacement;
    private volatile boolean mayHaveChangedJdk;

    static {
        registerAsParallelCapable();
    }

    /** `replaced` is a binary name. */
    Reloader(String replaced, File replacement) throws IOException {
        super(new URL[0], getSystemClassLoader());
        this.replaced = replaced;
        this.replacement = Files.readAllBytes(replacement.toPath());
    }

    /** The project's class files may change between two runs of the daemon. Jars do not, for one JVM. */
    static void beginRun(String id) {
        if (!id.equals(run)) {
            run = id;
            FILES.values().removeIf(file -> !file.isPresent() || !file.get().isInJar);
        }
    }

    boolean mayHaveChangedJdk() {
        return mayHaveChangedJdk;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        ClassFile file = name.startsWith("java.") ? null : fileOf(name);
        if (file == null) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            if (file.mayChangeJdk) {
                mayHaveChangedJdk = true;
            }
            definePackageOf(name, file);
            byte[] bytes = name.equals(replaced) ? replacement : file.bytes;
            return defineClass(name, bytes, 0, bytes.length, file.source);
        }
    }

    private void definePackageOf(String name, ClassFile file) {
        if (file.manifest != null && name.contains(".")) {
            try {
                definePackage(name.substring(0, name.lastIndexOf('.')), file.manifest, file.source.getLocation());
            } catch (IllegalArgumentException isDefinedAlready) {
                return;
            }
        }
    }

    private static ClassFile fileOf(String name) {
        if (!FILES.containsKey(name)) {
            String path = name.replace('.', '/') + ".class";
            URL url = getSystemResource(path);
            boolean isShared =
                url == null ||
                (SHARED.matcher(name).matches() && (url.getProtocol().equals("jar") || name.startsWith(OURS))) ||
                !url.getProtocol().matches("jar|file") ||
                getSystemClassLoader().getParent().getResource(path) != null;
            FILES.put(name, isShared ? Optional.empty() : Optional.of(new ClassFile(url, path)));
        }
        return FILES.get(name).orElse(null);
    }

    private static final class ClassFile {

        private final byte[] bytes;
        private final CodeSource source;
        private final Manifest manifest;
        private final boolean isInJar;
        private final boolean mayChangeJdk;

        ClassFile(URL url, String path) {
            try {
                URLConnection connection = url.openConnection();
                JarURLConnection jar = connection instanceof JarURLConnection ? (JarURLConnection) connection : null;
                try (InputStream in = connection.getInputStream()) {
                    bytes = readAll(in);
                }
                isInJar = jar != null;
                manifest = jar == null ? null : jar.getManifest();
                URL folder = new URL(url, "./" + path.replaceAll("[^/]*/", "../").replaceAll("[^/]*$", ""));
                source = new CodeSource(jar == null ? folder : jar.getJarFileURL(), (CodeSigner[]) null);
            } catch (IOException error) {
                throw new UncheckedIOException(error);
            }
            String text = new String(bytes, StandardCharsets.ISO_8859_1);
            // Through the system class loader, code gets classes that are not reloaded. Libraries only fall back on it.
            mayChangeJdk =
                (!isInJar && text.contains("getSystemClassLoader")) ||
                Arrays.stream(LASTING).anyMatch(names -> Arrays.stream(names).allMatch(text::contains));
        }

        private static byte[] readAll(InputStream in) throws IOException {
            ByteArrayOutputStream all = new ByteArrayOutputStream();
            byte[] chunk = new byte[1 << 13];
            for (int size = in.read(chunk); size >= 0; size = in.read(chunk)) {
                all.write(chunk, 0, size);
            }
            return all.toByteArray();
        }
    }
}
