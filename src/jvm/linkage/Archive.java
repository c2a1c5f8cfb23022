package javalspmcp;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** A jar or a folder of classes. Classes go by their internal names, such as java/util/Map$Entry. */
final class Archive {

    private static final Map<String, Archive> OPEN = new HashMap<>();
    private static final int CLASS_TAG = 7;

    final String path;

    /** The checksum of each class. It is 0 in a folder. */
    final Map<String, Long> classes = new LinkedHashMap<>();

    private final ZipFile zip;
    private final Map<String, ClassNode> parsed = new HashMap<>();
    private Set<String> named;

    private Archive(String path) throws IOException {
        this.path = path;
        zip = new File(path).isDirectory() ? null : new ZipFile(path);
        if (zip != null) {
            Collections.list(zip.entries()).forEach(entry -> add(entry.getName(), entry.getCrc()));
            return;
        }
        try (Stream<Path> files = Files.walk(Path.of(path))) {
            files.forEach(file -> add(Path.of(path).relativize(file).toString().replace('\\', '/'), 0));
        }
    }

    static Archive at(String path) {
        try {
            if (!OPEN.containsKey(path)) {
                OPEN.put(path, new Archive(path));
            }
            return OPEN.get(path);
        } catch (IOException error) {
            throw new UncheckedIOException(path, error);
        }
    }

    private void add(String entry, long checksum) {
        if (entry.endsWith(".class") && !entry.startsWith("META-INF/") && !entry.endsWith("module-info.class")) {
            classes.put(entry.substring(0, entry.length() - ".class".length()), checksum);
        }
    }

    /** Empty if there is no such entry. */
    private byte[] bytesOf(String name) {
        try {
            if (zip == null) {
                return Files.exists(Path.of(path, name)) ? Files.readAllBytes(Path.of(path, name)) : new byte[0];
            }
            ZipEntry entry = zip.getEntry(name);
            return entry == null ? new byte[0] : zip.getInputStream(entry).readAllBytes();
        } catch (IOException error) {
            throw new UncheckedIOException(path, error);
        }
    }

    /** The version of Java that a class needs. */
    int levelOf(String type) {
        byte[] bytes = bytesOf(type + ".class");
        return bytes.length < 8 ? 0 : (bytes[7] & 0xff) - 44;
    }

    /** Null for a file that is no class. */
    private ClassReader readerOf(String type) {
        byte[] bytes = bytesOf(type + ".class");
        try {
            // ASM refuses versions that are newer than itself, although the parts that we read stay the same.
            bytes[7] = (byte) Math.min(bytes[7], 61);
            return new ClassReader(bytes);
        } catch (RuntimeException noClass) {
            return null;
        }
    }

    ClassNode node(String type) {
        return parsed.computeIfAbsent(type, key -> {
            ClassNode node = new ClassNode();
            ClassReader reader = readerOf(type);
            if (reader != null) {
                reader.accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
            }
            return node;
        });
    }

    /** The classes in a class's constant pool. */
    Set<String> namedBy(String type) {
        Set<String> names = new HashSet<>();
        ClassReader reader = readerOf(type);
        char[] buffer = new char[reader == null ? 0 : reader.getMaxStringLength()];
        for (int index = 1; reader != null && index < reader.getItemCount(); index++) {
            int at = reader.getItem(index);
            if (at > 0 && reader.readByte(at - 1) == CLASS_TAG) {
                names.add(reader.readUTF8(at, buffer));
            }
        }
        return names;
    }

    /** The classes of other jars that this one names. Reading them takes long, so they are stored in a folder. */
    Set<String> named(Path folder) {
        File jar = new File(path);
        String stamp = path + " " + jar.length() + " " + jar.lastModified();
        Path file = folder.resolve(UUID.nameUUIDFromBytes(stamp.getBytes(StandardCharsets.UTF_8)).toString());
        try {
            if (named == null && Files.exists(file)) {
                named = new HashSet<>(Files.readAllLines(file));
            } else if (named == null) {
                named = new HashSet<>();
                classes.keySet().forEach(type -> named.addAll(namedBy(type)));
                named.removeIf(type -> type.startsWith("java/") || classes.containsKey(type));
                Path draft = Files.write(Files.createTempFile(folder, "draft", ""), named);
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            }
            return named;
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** The classes that it offers for a service. */
    List<String> providersOf(String service) {
        List<String> providers = new ArrayList<>();
        String text = new String(bytesOf("META-INF/services/" + service.replace('/', '.')), StandardCharsets.UTF_8);
        text.lines().forEach(line -> providers.add(line.replaceFirst("#.*", "").trim().replace('.', '/')));
        return providers;
    }
}
