package javalspmcp;

import java.io.File;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The tests that a framework is to run. Patterns are matched against a binary class name, "#" and a method's name. */
public final class Selection {

    private final Request request;
    private final ClassLoader loader;
    private final List<Pattern> only;
    private final List<Pattern> included;
    private final List<Pattern> excluded;
    private final Map<String, List<String>> classes = new LinkedHashMap<>();
    private final Set<String> found = new HashSet<>();

    Selection(Request request, ClassLoader loader) {
        this.request = request;
        this.loader = loader;
        only = patterns("only");
        included = patterns("include");
        excluded = patterns("exclude");
        for (String line : request.all("class")) {
            List<String> names = Arrays.asList(line.split(" "));
            classes.put(names.get(0), names.subList(1, names.size()));
        }
    }

    private List<Pattern> patterns(String name) {
        return request.all(name).stream().map(Pattern::compile).collect(Collectors.toList());
    }

    /** The loader of the test classes. */
    public ClassLoader loader() {
        return loader;
    }

    public List<String> setting(String name) {
        return request.all(name);
    }

    /** The properties that Surefire gives its provider. Empty where another tool runs the tests. */
    public Map<String, String> providerProperties() {
        Map<String, String> properties = new LinkedHashMap<>();
        setting("provider").forEach(pair -> properties.put(pair.split("=", 2)[0], pair.split("=", 2)[1]));
        return properties;
    }

    /** The daemon wants to know which classes hold tests, and none is to run. */
    public boolean isDiscovery() {
        return !setting("discover").isEmpty();
    }

    public boolean isTrialOfOneClass() {
        return !setting("trialOf").isEmpty() && classes.size() == 1;
    }

    /** The top-level classes, in the order in which the build would run them. */
    public List<String> owners() {
        List<String> owners = new ArrayList<>(classes.keySet());
        if (owners.size() > 1) {
            List<String> listed = new ArrayList<>();
            request.files("orderOf").forEach(folder -> list(folder, "", listed));
            listed.retainAll(classes.keySet());
            owners.removeAll(new HashSet<>(listed));
            owners.addAll(0, listed.stream().distinct().collect(Collectors.toList()));
            // These listings are ours, and no test depends on them.
            Outcomes.account("-");
        }
        return owners;
    }

    private static void list(File folder, String prefix, List<String> names) {
        String[] entries = folder.list();
        for (String entry : entries == null ? new String[0] : entries) {
            if (entry.endsWith(".class")) {
                names.add(prefix + entry.substring(0, entry.length() - ".class".length()));
            } else {
                list(new File(folder, entry), prefix + entry + ".", names);
            }
        }
    }

    /** The classes in a top-level class that the build looks at, by name. */
    public List<String> namesIn(String owner) {
        return classes.get(owner);
    }

    /** The concrete ones among those. One that cannot be loaded counts as a failed test. */
    public List<Class<?>> load(String owner) {
        List<Class<?>> loaded = new ArrayList<>();
        try {
            for (String name : namesIn(owner)) {
                loaded.add(Class.forName(name, false, loader));
            }
        } catch (ClassNotFoundException | LinkageError error) {
            fail(owner, error);
            loaded.clear();
        }
        loaded.removeIf(type -> Modifier.isAbstract(type.getModifiers()));
        return loaded;
    }

    /** For a class whose tests could not be discovered. */
    public void fail(String owner, Throwable error) {
        found(owner, false);
        new Outcome(owner, owner, null, null).fail(error).end();
    }

    /** The framework has found tests in a class. It is bounded if each of them is a method of that class. */
    public void found(String owner, boolean isBounded) {
        found.add(owner);
        Events.send("found", new Json().with("owner", owner).with("hasTests", true).with("isBounded", isBounded));
    }

    /** A class in which no framework found a test, although it has test methods, must not go unnoticed. */
    void reportClassesWithoutTests() {
        for (String owner : classes.keySet()) {
            if (!found.contains(owner)) {
                boolean hasTestMethods = !isDiscovery() && load(owner).stream().anyMatch(Selection::hasTestMethods);
                Json event = new Json().with("owner", owner).with("hasTests", false);
                Events.send("found", event.with("hasTestMethods", hasTestMethods));
            }
        }
    }

    private static boolean hasTestMethods(Class<?> type) {
        return methodsOf(type)
            .stream()
            .anyMatch(
                method ->
                    Arrays.stream(method.getAnnotations()).anyMatch(each -> marksTest(each, 2)) ||
                    (method.getName().startsWith("test") && isJUnit3(type))
            );
    }

    private static boolean marksTest(Annotation annotation, int depth) {
        Class<?> type = annotation.annotationType();
        return (
            type.getName().matches("org\\.(junit|testng)\\.(.*\\.)?(Test|Testable)") ||
            (depth > 0 && Arrays.stream(type.getAnnotations()).anyMatch(each -> marksTest(each, depth - 1)))
        );
    }

    private static boolean isJUnit3(Class<?> type) {
        return type != null && (type.getName().equals("junit.framework.TestCase") || isJUnit3(type.getSuperclass()));
    }

    /** With the inherited ones. Empty if they name a class that is missing. */
    public static List<Method> methodsOf(Class<?> type) {
        List<Method> methods = new ArrayList<>();
        try {
            for (Class<?> each = type; each != null; each = each.getSuperclass()) {
                methods.addAll(Arrays.asList(each.getDeclaredMethods()));
            }
        } catch (LinkageError missingClass) {
            methods.clear();
        }
        return methods;
    }

    /** Whether `admits` may say no for a test under this top-level class. */
    public boolean filters(String owner) {
        return request.all("partial").contains(owner) || !included.isEmpty() || !excluded.isEmpty();
    }

    public boolean admits(String owner, String type, String method) {
        String name = type + "#" + method;
        return (
            (!request.all("partial").contains(owner) || matches(only, name)) &&
            (included.isEmpty() || matches(included, name)) &&
            !matches(excluded, name)
        );
    }

    private static boolean matches(List<Pattern> patterns, String name) {
        return patterns.stream().anyMatch(pattern -> pattern.matcher(name).matches());
    }
}
