package javalspmcp;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.RunWith;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs tests with JUnit 4, which also runs those of JUnit 3. */
public final class JUnit4Tests extends RunListener implements Consumer<Selection> {

    private final Map<Description, Outcome> running = new ConcurrentHashMap<>();
    private Selection selection;
    private volatile String owner;

    @Override
    public void accept(Selection given) {
        selection = given;
        JUnitCore core = new JUnitCore();
        core.addListener(this);
        for (String name : selection.owners()) {
            owner = name;
            List<Class<?>> classes = selection.load(name);
            for (Class<?> type : classes) {
                try {
                    if (holdsTests(type) && !isEnclosed(type, classes)) {
                        run(core, type);
                    }
                } catch (LinkageError error) {
                    selection.fail(name, error);
                }
            }
            Outcomes.account(name);
        }
    }

    private void run(JUnitCore core, Class<?> type) {
        new Outcome(owner, type.getName(), null, null).start();
        org.junit.runner.Runner runner = org.junit.runner.Request.aClass(type).getRunner();
        selection.found(owner, hasOnlyOwnMethods(runner.getDescription()));
        if (selection.isDiscovery()) {
            return;
        }
        try {
            Filter groups = surefireGroups();
            boolean hasCategories = selection.setting("tag").size() + selection.setting("excludedTag").size() > 0;
            if (selection.filters(owner) || hasCategories) {
                new Wanted(selection, owner).apply(runner);
            }
            if (groups != null && groups.shouldRun(runner.getDescription())) {
                groups.apply(runner);
            } else if (groups != null) {
                return;
            }
        } catch (NoTestsRemainException none) {
            return;
        }
        core.run(runner);
    }

    /** Surefire's own filter for its expressions over categories. Null if the build has none. */
    private Filter surefireGroups() {
        Map<String, String> properties = selection.providerProperties();
        if ((properties.getOrDefault("groups", "") + properties.getOrDefault("excludegroups", "")).trim().isEmpty()) {
            return null;
        }
        try {
            Class<?> factory = Class.forName("org.apache.maven.surefire.common.junit48.FilterFactory");
            Object instance = factory.getConstructor(ClassLoader.class).newInstance(factory.getClassLoader());
            return (Filter) factory.getMethod("createGroupFilter", Map.class).invoke(instance, properties);
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException("Surefire's filter for categories could not be made", error);
        }
    }

    /** False for a suite, and for runners such as Cucumber's and ArchUnit's, whose tests are no methods. */
    private boolean hasOnlyOwnMethods(Description test) {
        if (!test.isTest()) {
            return test.getChildren().stream().allMatch(this::hasOnlyOwnMethods);
        }
        String name = methodOf(test);
        return (
            (test.getClassName() + "$").startsWith(owner + "$") &&
            (name == null ||
                Selection.methodsOf(classOf(test, selection)).stream().anyMatch(each -> each.getName().equals(name)))
        );
    }

    /** A description would look its class up in JUnit's own loader, which a mutant's tests are not in. */
    private static Class<?> classOf(Description test, Selection selection) {
        try {
            return Class.forName(test.getClassName(), false, selection.loader());
        } catch (ClassNotFoundException isNoClass) {
            return null;
        }
    }

    private static boolean holdsTests(Class<?> type) {
        if (type.isMemberClass() && !Modifier.isStatic(type.getModifiers())) {
            return false;
        }
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            for (Method method : each.getDeclaredMethods()) {
                boolean isSuite = method.getName().equals("suite") && Modifier.isStatic(method.getModifiers());
                if (isSuite || method.isAnnotationPresent(Test.class)) {
                    return true;
                }
            }
        }
        return type.isAnnotationPresent(RunWith.class) || junit.framework.TestCase.class.isAssignableFrom(type);
    }

    /** Such a class is run by the one around it. */
    private static boolean isEnclosed(Class<?> type, List<Class<?>> classes) {
        RunWith outer = classes.contains(type.getEnclosingClass())
            ? type.getEnclosingClass().getAnnotation(RunWith.class)
            : null;
        return outer != null && outer.value().getSimpleName().equals("Enclosed");
    }

    private static String methodOf(Description test) {
        return test.getMethodName() == null
            ? null
            : test.getMethodName().replaceFirst("(?s)\\P{javaJavaIdentifierPart}.*", "");
    }

    private Outcome outcomeOf(Description test) {
        // JUnit 3 reports a class that it cannot instantiate as a test of its own.
        if (test.getClassName().startsWith("junit.framework.TestSuite")) {
            return new Outcome(owner, owner, null, null);
        }
        String method = methodOf(test);
        String label = method == null ? "" : test.getMethodName().substring(method.length()).trim();
        String signature = method == null ? null : method + "()";
        return new Outcome(owner, test.getClassName(), signature, label.isEmpty() ? null : label);
    }

    @Override
    public void testStarted(Description test) {
        running.put(test, outcomeOf(test).start());
    }

    @Override
    public void testFailure(Failure failure) {
        Outcome outcome = running.get(failure.getDescription());
        if (outcome == null) {
            outcomeOf(failure.getDescription()).fail(failure.getException()).end();
        } else {
            outcome.fail(failure.getException());
        }
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        Outcome outcome = running.get(failure.getDescription());
        if (outcome == null) {
            testIgnored(failure.getDescription());
        } else {
            outcome.skip();
        }
    }

    @Override
    public void testIgnored(Description test) {
        outcomeOf(test).skip().end();
    }

    @Override
    public void testFinished(Description test) {
        Outcome outcome = running.remove(test);
        if (outcome != null) {
            outcome.end();
        }
    }

    /** By name, and by Gradle's categories. */
    private static final class Wanted extends Filter {

        private final Selection selection;
        private final String owner;

        Wanted(Selection selection, String owner) {
            this.selection = selection;
            this.owner = owner;
        }

        @Override
        public boolean shouldRun(Description test) {
            if (!test.isTest()) {
                return test.getChildren().stream().anyMatch(this::shouldRun);
            }
            List<Annotation> annotations = new ArrayList<>(test.getAnnotations());
            Class<?> type = classOf(test, selection);
            if (type != null) {
                annotations.addAll(Arrays.asList(type.getAnnotations()));
            }
            boolean isBroken = "initializationError".equals(test.getMethodName());
            return (
                isBroken ||
                (selection.admits(owner, test.getClassName(), methodOf(test)) &&
                    (selection.setting("tag").isEmpty() || isIn(annotations, selection.setting("tag"))) &&
                    !isIn(annotations, selection.setting("excludedTag")))
            );
        }

        private static boolean isIn(List<Annotation> annotations, List<String> categories) {
            return annotations
                .stream()
                .filter(each -> each instanceof org.junit.experimental.categories.Category)
                .flatMap(each -> Arrays.stream(((org.junit.experimental.categories.Category) each).value()))
                .anyMatch(category -> isAmong(category, categories));
        }

        private static boolean isAmong(Class<?> type, List<String> names) {
            return (
                type != null &&
                (names.contains(type.getName()) ||
                    isAmong(type.getSuperclass(), names) ||
                    Arrays.stream(type.getInterfaces()).anyMatch(each -> isAmong(each, names)))
            );
        }

        @Override
        public String describe() {
            return "the selected tests";
        }
    }
}
