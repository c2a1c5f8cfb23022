package javalspmcp;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** Resolves references as the JVM would on one class path. The JDK is the one that this program runs on. */
final class ClassPath {

    private static final Map<String, ClassNode> JDK = new HashMap<>();

    final List<Archive> archives;

    /** The first archive that holds each class. */
    final Map<String, Archive> holders = new LinkedHashMap<>();

    private final Map<String, Set<String>> lines = new HashMap<>();
    private final Map<String, Set<Archive>> packages = new HashMap<>();

    ClassPath(List<String> paths) {
        archives = paths.stream().map(Archive::at).toList();
        archives.forEach(archive -> archive.classes.keySet().forEach(type -> holders.putIfAbsent(type, archive)));
    }

    /** Null for a class that is nowhere. One of the JDK has its members without their code. */
    ClassNode node(String type) {
        if (!JDK.containsKey(type)) {
            JDK.put(type, type.matches("(javax?|jdk|sun|com/sun|org/(w3c|xml|ietf))/.*") ? ofJdk(type) : null);
        }
        return JDK.get(type) != null || !holders.containsKey(type) ? JDK.get(type) : holders.get(type).node(type);
    }

    /** Whether another jar than this one has a class in the package, whose name ends with a slash. */
    boolean hasPackage(String prefix, Archive besides) {
        if (packages.isEmpty()) {
            holders.forEach((type, jar) ->
                packages.computeIfAbsent(type.substring(0, type.lastIndexOf('/') + 1), key -> new HashSet<>()).add(jar)
            );
        }
        return packages
            .getOrDefault(prefix, Set.of())
            .stream()
            .anyMatch(jar -> jar != besides);
    }

    boolean isOfJdk(String type) {
        return node(type) != null && JDK.get(type) != null;
    }

    private static ClassNode ofJdk(String name) {
        try {
            Class<?> type = Class.forName(name.replace('/', '.'), false, ClassLoader.getPlatformClassLoader());
            ClassNode node = new ClassNode();
            node.superName =
                type == Object.class
                    ? null
                    : Type.getInternalName(type.isInterface() ? Object.class : type.getSuperclass());
            List.of(type.getInterfaces()).forEach(each -> node.interfaces.add(Type.getInternalName(each)));
            for (Method each : type.getDeclaredMethods()) {
                node.visitMethod(each.getModifiers(), each.getName(), Type.getMethodDescriptor(each), null, null);
            }
            for (Field each : type.getDeclaredFields()) {
                node.visitField(each.getModifiers(), each.getName(), Type.getDescriptor(each.getType()), null, null);
            }
            return node;
        } catch (ClassNotFoundException | LinkageError absent) {
            return null;
        }
    }

    static List<String> supertypesOf(ClassNode node) {
        List<String> all = new ArrayList<>(node.interfaces);
        if (node.superName != null) {
            all.addFirst(node.superName);
        }
        return all;
    }

    /** The class and all its supertypes, with the superclasses first. */
    Set<String> lineOf(String type) {
        if (!lines.containsKey(type)) {
            Set<String> line = new LinkedHashSet<>(List.of(type));
            lines.put(type, line);
            if (node(type) != null) {
                supertypesOf(node(type)).forEach(each -> line.addAll(lineOf(each)));
            }
        }
        return lines.get(type);
    }

    /** In doubt, as when a superclass is missing, the answer is yes. */
    boolean resolves(Link link) {
        if (node(link.type()) == null || link.name() == null || isOfJdk(link.type())) {
            return node(link.type()) != null;
        }
        for (String type : link.name().equals("<init>") ? Set.of(link.type()) : lineOf(link.type())) {
            if (node(type) == null) {
                return true;
            }
            Integer access = accessOf(node(type), link);
            if (access != null) {
                return (access & Opcodes.ACC_PRIVATE) == 0 && link.isStatic() == ((access & Opcodes.ACC_STATIC) != 0);
            }
        }
        return false;
    }

    private static Integer accessOf(ClassNode node, Link link) {
        for (MethodNode each : node.methods) {
            if (each.name.equals(link.name()) && each.desc.equals(link.descriptor())) {
                return each.access;
            }
        }
        for (FieldNode each : node.fields) {
            if (each.name.equals(link.name()) && each.desc.equals(link.descriptor())) {
                return each.access;
            }
        }
        return null;
    }
}
