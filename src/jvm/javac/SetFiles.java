package javalspmcp;

import com.sun.tools.javac.api.JavacTool;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticListener;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/** The files of one source set, as javac sees them during one compile. Open jars and loaded processors outlast it. */
final class SetFiles extends ForwardingJavaFileManager<StandardJavaFileManager> {

    private static final int KEPT = 4;
    private static final Map<String, StandardJavaFileManager> MANAGERS = new LinkedHashMap<>(KEPT, 1, true);
    private static final Map<String, ClassLoader> LOADERS = new LinkedHashMap<>(KEPT, 1, true);
    private static DiagnosticListener<JavaFileObject> listener;

    /** The class files that were written, by their source. */
    final Map<String, Set<String>> classFiles = new HashMap<>();

    /** What processors wrote, or looked for among the output. */
    final Set<String> generated = new TreeSet<>();

    private final Request request;

    SetFiles(Request request, DiagnosticListener<JavaFileObject> diagnostics) throws IOException {
        super(managerFor(request));
        this.request = request;
        listener = diagnostics;
    }

    private static StandardJavaFileManager managerFor(Request request) throws IOException {
        StandardJavaFileManager manager = MANAGERS.get(request.one("key"));
        if (manager == null) {
            if (MANAGERS.size() == KEPT) {
                MANAGERS.remove(MANAGERS.keySet().iterator().next()).close();
            }
            manager = JavacTool.create().getStandardFileManager(
                SetFiles::report,
                Locale.ROOT,
                Charset.forName(request.one("encoding"))
            );
            manager.setLocation(StandardLocation.CLASS_PATH, request.files("classPath"));
            manager.setLocation(StandardLocation.CLASS_OUTPUT, request.files("classes"));
            manager.setLocation(StandardLocation.SOURCE_OUTPUT, request.files("generated"));
            manager.setLocation(StandardLocation.ANNOTATION_PROCESSOR_PATH, request.files("processorPath"));
            MANAGERS.put(request.one("key"), manager);
        }
        return manager;
    }

    private static void report(Diagnostic<? extends JavaFileObject> diagnostic) {
        listener.report(diagnostic);
    }

    static String pathOf(FileObject file) {
        return file != null && "file".equals(file.toUri().getScheme()) ? new File(file.toUri()).getPath() : null;
    }

    boolean hasOption(String pattern) {
        return request.all("option").stream().anyMatch(option -> option.matches(pattern));
    }

    /** A request may bring another text for its one file. */
    Iterable<? extends JavaFileObject> sources() {
        Iterable<? extends JavaFileObject> found = fileManager.getJavaFileObjectsFromFiles(request.files("file"));
        if (request.all("text").isEmpty()) {
            return found;
        }
        return Collections.singleton(
            new ForwardingJavaFileObject<JavaFileObject>(found.iterator().next()) {
                @Override
                public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                    return request.one("text");
                }
            }
        );
    }

    /** Only the files that are named get compiled: all others are known by their classes. */
    @Override
    public Iterable<JavaFileObject> list(Location location, String name, Set<JavaFileObject.Kind> kinds, boolean deep)
        throws IOException {
        return kinds.contains(JavaFileObject.Kind.CLASS)
            ? super.list(location, name, EnumSet.of(JavaFileObject.Kind.CLASS), deep)
            : Collections.emptyList();
    }

    /** Class loaders are kept between compiles, since loading Lombok anew would take longer than the compile. */
    @Override
    public ClassLoader getClassLoader(Location location) {
        if (!LOADERS.containsKey(request.one("processorKey")) && LOADERS.size() == KEPT) {
            LOADERS.remove(LOADERS.keySet().iterator().next());
        }
        return LOADERS.computeIfAbsent(request.one("processorKey"), key -> {
            List<URL> urls = new ArrayList<>();
            for (File entry : request.files("processorPath")) {
                try {
                    urls.add(entry.toURI().toURL());
                } catch (IOException error) {
                    throw new IllegalArgumentException(error);
                }
            }
            return new URLClassLoader(urls.toArray(new URL[0]), ClassLoader.getSystemClassLoader()) {
                @Override
                public void close() {
                    // javac closes the loader after every compile, but we reuse it.
                }
            };
        });
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
        Location location,
        String name,
        JavaFileObject.Kind kind,
        FileObject from
    ) throws IOException {
        JavaFileObject file = super.getJavaFileForOutput(location, name, kind, from);
        String source = kind == JavaFileObject.Kind.CLASS ? pathOf(from) : null;
        (source == null ? generated : classFiles.computeIfAbsent(source, key -> new TreeSet<>())).add(pathOf(file));
        return file;
    }

    @Override
    public FileObject getFileForInput(Location location, String packageName, String name) throws IOException {
        FileObject found = super.getFileForInput(location, packageName, name);
        File resource = found == null ? resource(packageName, name) : null;
        return resource == null ? found : fileManager.getJavaFileObjects(resource).iterator().next();
    }

    /** A build copies resources among the classes before it compiles, and processors read them there. */
    @Override
    public FileObject getFileForOutput(Location location, String packageName, String name, FileObject from)
        throws IOException {
        FileObject file = super.getFileForOutput(location, packageName, name, from);
        File resource = location == StandardLocation.CLASS_OUTPUT ? resource(packageName, name) : null;
        if (generated.add(pathOf(file)) && resource != null) {
            Path copy = Paths.get(file.toUri());
            Files.createDirectories(copy.getParent());
            Files.copy(resource.toPath(), copy, StandardCopyOption.REPLACE_EXISTING);
        }
        return file;
    }

    private File resource(String packageName, String name) {
        return request
            .files("resources")
            .stream()
            .map(folder -> new File(new File(folder, packageName.replace('.', '/')), name))
            .filter(File::isFile)
            .findFirst()
            .orElse(null);
    }

    @Override
    public void close() throws IOException {
        flush();
        // javac takes the options of a module path only once for each manager.
        if (hasOption("--(patch-module|module-path).*")) {
            MANAGERS.remove(request.one("key")).close();
        }
    }
}
