package javalspmcp;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The tests that a framework is to run. Patterns are matched against a binary class name, "#" and a method's name. */
public final class Selection {

    private final Request request;
    private final List<Pattern> only;
    private final List<Pattern> included;
    private final List<Pattern> excluded;

    Selection(Request request) {
        this.request = request;
        only = patterns("only");
        included = patterns("include");
        excluded = patterns("exclude");
    }

    private List<Pattern> patterns(String name) {
        return request.all(name).stream().map(Pattern::compile).collect(Collectors.toList());
    }

    public List<String> setting(String name) {
        return request.all(name);
    }

    /** Calls back for each top-level class, with the concrete classes in it that may hold tests. */
    public void forEach(BiConsumer<String, List<Class<?>>> action) {
        for (String line : request.all("class")) {
            String[] names = line.split(" ");
            Outcomes.begin(names[0]);
            try {
                List<Class<?>> classes = new ArrayList<>();
                for (int index = 1; index < names.length; index++) {
                    classes.add(Class.forName(names[index], false, ClassLoader.getSystemClassLoader()));
                }
                classes.removeIf(type -> Modifier.isAbstract(type.getModifiers()));
                action.accept(names[0], classes);
            } catch (ClassNotFoundException | LinkageError error) {
                new Outcome(names[0], null, null).fail(error).end();
            }
        }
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
