package javalspmcp;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.AccessModifier;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import javassist.CtBehavior;
import javassist.CtClass;
import javassist.CtField;
import javassist.CtMember;
import javassist.Modifier;
import javassist.bytecode.ClassFile;
import javassist.bytecode.Descriptor;
import javassist.bytecode.ExceptionsAttribute;

/**
 * Has japicmp compare some classes of two class paths. It answers each line of its input with a line of JSON, whose
 * type is in src/run/jvm/library-facts.ts.
 */
public final class Apis {

    private Apis() {}

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            System.out.println(Json.of(compare(new Request(line))));
        }
    }

    private static Json compare(Request request) throws IOException {
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.setAccessModifier(AccessModifier.PRIVATE);
        options.setNoAnnotations(true);
        options.getIgnoreMissingClasses().setIgnoreAllMissingClasses(true);
        options.setClassPathMode(JarArchiveComparatorOptions.ClassPathMode.TWO_SEPARATE_CLASSPATHS);
        options.setOldClassPath(request.all("before"));
        options.setNewClassPath(request.all("after"));
        List<Json> changes = new ArrayList<>();
        Set<String> removed = new HashSet<>();
        JApiCmpArchive before = archiveOf(request.all("before"), request.all("type"));
        JApiCmpArchive after = archiveOf(request.all("after"), request.all("type"));
        for (JApiClass type : new JarArchiveComparator(options).compare(before, after)) {
            String name = type.getFullyQualifiedName();
            Json own = new Json().with("type", name).with("changes", changesOf(type));
            changes.add(own.with("before", sideOf(type.getOldClass())).with("after", sideOf(type.getNewClass())));
            if (type.getNewClass().isPresent()) {
                type.getMethods().forEach(each -> add(changes, name, each, each.getOldMethod(), each.getNewMethod()));
                type.getConstructors().forEach(each ->
                    add(changes, name, each, each.getOldConstructor(), each.getNewConstructor())
                );
                type.getFields().forEach(each ->
                    add(changes, name, each, each.getOldFieldOptional(), each.getNewFieldOptional())
                );
                type.getMethods()
                    .stream()
                    .filter(each -> each.getNewMethod().isEmpty())
                    .forEach(each -> removed.add(each.getName()));
                type.getFields()
                    .stream()
                    .filter(each -> each.getNewFieldOptional().isEmpty())
                    .forEach(each -> removed.add(each.getName()));
            }
        }
        removed.retainAll(request.all("name"));
        return new Json().with("members", changes).with("namesakes", namesakes(request.all("arriving"), removed));
    }

    /** japicmp parses every class of an archive, so it gets one that holds only those in question. */
    private static JApiCmpArchive archiveOf(List<String> classPath, List<String> types) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Set<String> open = new HashSet<>(types);
        try (ZipOutputStream out = new ZipOutputStream(bytes)) {
            out.setLevel(0);
            for (String jar : classPath) {
                try (ZipFile zip = new ZipFile(jar)) {
                    for (String type : types) {
                        ZipEntry entry = zip.getEntry(type.replace('.', '/') + ".class");
                        if (entry != null && open.remove(type)) {
                            out.putNextEntry(new ZipEntry(entry.getName()));
                            zip.getInputStream(entry).transferTo(out);
                        }
                    }
                }
            }
        }
        return new JApiCmpArchive(bytes.toByteArray(), "0", "classes");
    }

    private static List<String> changesOf(JApiCompatibility item) {
        return item
            .getCompatibilityChanges()
            .stream()
            .map(each -> each.getType().name())
            .toList();
    }

    private static void add(
        List<Json> changes,
        String type,
        JApiCompatibility item,
        Optional<? extends CtMember> before,
        Optional<? extends CtMember> after
    ) {
        CtMember member = before.isPresent() ? before.get() : after.get();
        String name = member instanceof CtBehavior code ? code.getMethodInfo2().getName() : member.getName();
        changes.add(
            memberOf(type, name, member.getSignature())
                .with("changes", changesOf(item))
                .with("before", before.map(Apis::sideOf).orElse(null))
                .with("after", after.map(Apis::sideOf).orElse(null))
        );
    }

    private static Json memberOf(String type, String name, String descriptor) {
        String list = descriptor.startsWith("(") ? Descriptor.toString(descriptor).replaceAll("[()]", "") : null;
        List<String> parameters = list == null ? null : list.isEmpty() ? List.of() : List.of(list.split(","));
        String result = Descriptor.toClassName(descriptor.replaceFirst("^\\(.*\\)", ""));
        return new Json().with("type", type).with("name", name).with("parameters", parameters).with("result", result);
    }

    private static Json sideOf(Optional<CtClass> given) {
        return given
            .map(type ->
                new Json()
                    .with("modifiers", Modifier.toString(type.getModifiers()))
                    .with("isDeprecated", type.getClassFile2().getAttribute("Deprecated") != null)
            )
            .orElse(null);
    }

    private static Json sideOf(CtMember member) {
        String result = member.getSignature().replaceFirst("^\\(.*\\)", "");
        ExceptionsAttribute thrown =
            member instanceof CtField ? null : ((CtBehavior) member).getMethodInfo2().getExceptionsAttribute();
        return new Json()
            .with("modifiers", Modifier.toString(member.getModifiers() & ~Modifier.VARARGS))
            .with("isDeprecated", member.getAttribute("Deprecated") != null)
            .with("result", Descriptor.toClassName(result))
            .with("thrown", thrown == null ? null : List.of(thrown.getExceptions()));
    }

    /** The public members of these names, to which a removed one may have moved. */
    private static List<Json> namesakes(List<String> jars, Set<String> names) throws IOException {
        List<Json> found = new ArrayList<>();
        for (String jar : names.isEmpty() ? List.<String>of() : jars) {
            try (ZipFile zip = new ZipFile(jar)) {
                for (ZipEntry entry : Collections.list(zip.entries())) {
                    if (entry.getName().endsWith(".class") && !entry.getName().startsWith("META-INF/")) {
                        addNamesakes(found, zip.getInputStream(entry).readAllBytes(), names);
                    }
                }
            }
        }
        return found;
    }

    private static void addNamesakes(List<Json> found, byte[] bytes, Set<String> names) throws IOException {
        if (names.stream().noneMatch(new String(bytes, StandardCharsets.ISO_8859_1)::contains)) {
            return;
        }
        ClassFile type = new ClassFile(new DataInputStream(new ByteArrayInputStream(bytes)));
        if (Modifier.isPublic(type.getAccessFlags())) {
            type.getMethods()
                .stream()
                .filter(each -> names.contains(each.getName()) && Modifier.isPublic(each.getAccessFlags()))
                .forEach(each -> found.add(memberOf(type.getName(), each.getName(), each.getDescriptor())));
            type.getFields()
                .stream()
                .filter(each -> names.contains(each.getName()) && Modifier.isPublic(each.getAccessFlags()))
                .forEach(each -> found.add(memberOf(type.getName(), each.getName(), each.getDescriptor())));
        }
    }
}
