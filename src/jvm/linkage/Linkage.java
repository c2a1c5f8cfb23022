package javalspmcp;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds the references between jars that a change of the class path breaks. A jar that stays may name what has gone,
 * and one that arrives may name what an older neighbour lacks. It answers each line of its input with a line of JSON,
 * whose type is in src/run/jvm/library-facts.ts.
 */
public final class Linkage {

    /** `place` is the method that holds the reference, or the class's name for one to a supertype. */
    private record Broken(Archive jar, String type, Object place, Link link) {}

    private final Request request;
    private final ClassPath before;
    private final ClassPath after;
    private final List<Broken> broken = new ArrayList<>();

    /** The classes whose bytes differ between the two class paths, or that only one has. */
    private final Set<String> changed = new HashSet<>();

    private Linkage(Request request) {
        this.request = request;
        before = new ClassPath(request.all("before"));
        after = new ClassPath(request.all("after"));
    }

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            Linkage linkage = new Linkage(new Request(line));
            linkage.check(Path.of(args[0]));
            System.out.println(Json.of(linkage.levels().with("links", linkage.described())));
        }
    }

    private void check(Path indexes) {
        before.holders.forEach((type, jar) -> {
            Archive now = after.holders.get(type);
            if (now != jar && (now == null || !now.classes.get(type).equals(jar.classes.get(type)))) {
                changed.add(type);
            }
        });
        // A member is also reached through each subclass of the class that declares it.
        Set<String> suspects = new HashSet<>();
        for (String type : before.holders.keySet()) {
            boolean hasMoved = before.holders.get(type) != after.holders.get(type);
            if (hasMoved && !Collections.disjoint(before.lineOf(type), changed)) {
                suspects.add(type);
            }
        }
        for (Archive jar : after.archives) {
            boolean stays = before.archives.contains(jar);
            if (stays && (suspects.isEmpty() || Collections.disjoint(jar.named(indexes), suspects))) {
                continue;
            }
            for (String type : jar.classes.keySet()) {
                if (after.holders.get(type) == jar && mayBreak(jar, type, stays, suspects)) {
                    checkClass(jar, type);
                }
            }
        }
    }

    private boolean mayBreak(Archive jar, String type, boolean stays, Set<String> suspects) {
        return jar
            .namedBy(type)
            .stream()
            .anyMatch(each ->
                stays
                    ? suspects.contains(each)
                    : !each.startsWith("java/") && !each.startsWith("[") && !jar.classes.containsKey(each)
            );
    }

    private void checkClass(Archive jar, String type) {
        ClassNode node = jar.node(type);
        Map<Object, List<Link>> links = new LinkedHashMap<>();
        links.put(type, ClassPath.supertypesOf(node).stream().map(Link::to).toList());
        node.methods.forEach(method -> links.put(method, Link.in(method)));
        links.forEach((place, all) -> {
            for (Link link : new LinkedHashSet<>(all)) {
                if (!jar.classes.containsKey(link.type()) && !after.resolves(link) && isNew(jar, type, link)) {
                    broken.add(
                        new Broken(jar, type, place, after.node(link.type()) == null ? Link.to(link.type()) : link)
                    );
                }
            }
        });
    }

    /** Jars often name optional libraries that the project does not have. That is no fault of the change. */
    private boolean isNew(Archive jar, String type, Link link) {
        boolean isOld = before.holders.containsKey(type) && names(before.node(type), link);
        if (isOld || before.archives.contains(jar)) {
            return before.resolves(link);
        }
        String prefix = link.type().substring(0, link.type().lastIndexOf('/') + 1);
        return after.node(link.type()) != null || (!prefix.isEmpty() && after.hasPackage(prefix, jar));
    }

    private static boolean names(ClassNode node, Link link) {
        return (
            (ClassPath.supertypesOf(node).contains(link.type()) && link.name() == null) ||
            node.methods.stream().anyMatch(method -> Link.in(method).contains(link))
        );
    }

    /** For each jar that comes or goes, how many of its classes need each version of Java. */
    private Json levels() {
        Map<String, Map<Integer, Integer>> levels = new LinkedHashMap<>();
        for (String path : request.all("moving")) {
            Map<Integer, Integer> counts = levels.computeIfAbsent(path, key -> new LinkedHashMap<>());
            Archive.at(path)
                .classes.keySet()
                .forEach(type -> counts.merge(Archive.at(path).levelOf(type), 1, Integer::sum));
        }
        return new Json().with("levels", levels);
    }

    private List<Json> described() {
        if (broken.isEmpty()) {
            return List.of();
        }
        List<String> own = request.all("own");
        List<String> whole = new ArrayList<>(own);
        whole.addAll(request.all("after"));
        Reach reach = new Reach(new ClassPath(whole), own.stream().map(Archive::at).toList());
        List<Json> found = new ArrayList<>();
        for (Broken each : broken) {
            MethodNode method = each.place instanceof MethodNode node ? node : new MethodNode();
            String origin = reach.origins.get(each.place);
            Archive holder = before.holders.getOrDefault(each.link.type(), after.holders.get(each.link.type()));
            found.add(
                new Json()
                    .with("jar", each.jar.path)
                    .with("caller", new Link(each.type, method.name, method.desc, false).data())
                    .with("member", each.link.data())
                    .with("holder", holder == null ? null : holder.path)
                    .with("origin", origin == null ? null : origin.replace('/', '.'))
            );
        }
        return found;
    }
}
