package javalspmcp;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The methods of jars that the project's classes can call, by rapid type analysis: a call of an instance method reaches
 * that method in each class that reached code creates. The JDK may call what overrides one of its methods, and a
 * service's providers count as created. Other reflection is not followed.
 */
final class Reach {

    private record Visit(String origin, MethodNode method) {}

    /** For each method and class that is reached, the project's class from which it was reached first. */
    final Map<Object, String> origins = new HashMap<>();

    private final ClassPath path;
    private final Deque<Visit> open = new ArrayDeque<>();
    private final Set<String> created = new HashSet<>();

    /** Both by name and descriptor: the classes on which it is called, and the created ones that wait for a call. */
    private final Map<String, Set<String>> called = new HashMap<>();
    private final Map<String, List<String>> waiting = new HashMap<>();

    Reach(ClassPath path, List<Archive> own) {
        this.path = path;
        for (Archive archive : own) {
            for (String type : archive.classes.keySet()) {
                archive.node(type).methods.forEach(method -> reach(type, method));
                create(type, type);
            }
        }
        while (!open.isEmpty()) {
            Visit visit = open.remove();
            Link.in(visit.method).forEach(link -> follow(visit.origin, link));
        }
    }

    private void reach(String origin, MethodNode method) {
        if (origins.putIfAbsent(method, origin) == null) {
            open.add(new Visit(origin, method));
        }
    }

    private void follow(String origin, Link link) {
        if (link.name() == null) {
            // A class literal is how a service is asked for.
            if (origins.putIfAbsent(link, origin) == null && !link.type().startsWith("java/")) {
                path.archives.forEach(jar ->
                    jar.providersOf(link.type()).forEach(each -> follow(origin, new Link(each, "<init>", "()V", false)))
                );
            }
            return;
        }
        load(origin, link.type());
        String signature = link.name() + link.descriptor();
        call(origin, link.type(), signature);
        if (link.name().equals("<init>")) {
            create(origin, link.type());
        } else if (!link.isStatic() && called.computeIfAbsent(signature, key -> new HashSet<>()).add(link.type())) {
            for (String type : waiting.getOrDefault(signature, List.of())) {
                if (path.lineOf(type).contains(link.type())) {
                    call(origin, type, signature);
                }
            }
        }
    }

    private void load(String origin, String type) {
        for (String each : path.lineOf(type)) {
            if (origins.putIfAbsent(each, origin) == null) {
                call(origin, each, "<clinit>()V");
            }
        }
    }

    /** Reaches the method that the class declares or inherits. */
    private void call(String origin, String type, String signature) {
        for (String each : path.lineOf(type)) {
            for (MethodNode method : methodsOf(each)) {
                boolean isSame = signature.startsWith(method.name) && signature.equals(method.name + method.desc);
                if (isSame && (method.access & Opcodes.ACC_ABSTRACT) == 0 && !path.isOfJdk(each)) {
                    reach(origin, method);
                    return;
                }
            }
        }
    }

    private void create(String origin, String type) {
        if (path.isOfJdk(type) || !created.add(type)) {
            return;
        }
        load(origin, type);
        Set<String> line = path.lineOf(type);
        for (String each : line) {
            for (MethodNode method : methodsOf(each)) {
                String signature = method.name + method.desc;
                if (path.isOfJdk(each) || called.getOrDefault(signature, Set.of()).stream().anyMatch(line::contains)) {
                    call(origin, type, signature);
                } else {
                    waiting.computeIfAbsent(signature, key -> new ArrayList<>()).add(type);
                }
            }
        }
    }

    private List<MethodNode> methodsOf(String type) {
        ClassNode node = path.node(type);
        return node == null ? List.of() : node.methods;
    }
}
