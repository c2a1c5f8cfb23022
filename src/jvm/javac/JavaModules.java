package javalspmcp;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.module.FindException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes the entries of a class path as Java modules, and packs class folders into jars that can be modules. */
final class JavaModules implements Callable<Object> {

    private static final String NAME = "Automatic-Module-Name";

    private final Request request;

    JavaModules(Request request) {
        this.request = request;
    }

    @Override
    public Object call() throws IOException {
        if (request.one("do").equals("pack")) {
            pack();
            return new Json();
        }
        List<Object> modules = new ArrayList<>();
        for (File entry : request.files("entry")) {
            modules.add(describe(entry));
        }
        return new Json().with("modules", modules);
    }

    private static Object describe(File entry) throws IOException {
        if (entry.isDirectory() && !new File(entry, "module-info.class").isFile()) {
            return new Json();
        }
        try {
            for (ModuleReference module : ModuleFinder.of(entry.toPath()).findAll()) {
                ModuleDescriptor descriptor = module.descriptor();
                return new Json()
                    .with("name", descriptor.name())
                    .with("isDeclared", !descriptor.isAutomatic() || isNamed(entry))
                    .with(
                        "requires",
                        descriptor
                            .requires()
                            .stream()
                            .map(each -> each.name())
                            .collect(Collectors.toList())
                    );
            }
        } catch (FindException notAModule) {
            return new Json();
        }
        return new Json();
    }

    private static boolean isNamed(File entry) throws IOException {
        try (JarFile jar = new JarFile(entry)) {
            return jar.getManifest() != null && jar.getManifest().getMainAttributes().getValue(NAME) != null;
        }
    }

    private void pack() throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        request.all("name").forEach(name -> manifest.getMainAttributes().putValue(NAME, name));
        Map<String, Path> classes = new TreeMap<>();
        for (File folder : request.files("folder")) {
            try (Stream<Path> files = Files.walk(folder.toPath())) {
                files
                    .filter(file -> file.toString().endsWith(".class"))
                    .forEach(file ->
                        classes.putIfAbsent(
                            folder.toPath().relativize(file).toString().replace(File.separatorChar, '/'),
                            file
                        )
                    );
            }
        }
        Path target = new File(request.one("jar")).toPath();
        try (
            JarOutputStream jar = new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(target)), manifest)
        ) {
            jar.setLevel(0);
            for (Map.Entry<String, Path> each : classes.entrySet()) {
                jar.putNextEntry(new JarEntry(each.getKey()));
                Files.copy(each.getValue(), jar);
            }
        }
    }
}
