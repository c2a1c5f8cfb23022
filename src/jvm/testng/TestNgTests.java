package javalspmcp;

import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.testng.IMethodInstance;
import org.testng.IMethodInterceptor;
import org.testng.ITestContext;
import org.testng.ITestNGListener;
import org.testng.ITestNGMethod;
import org.testng.ITestResult;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;
import org.testng.annotations.Factory;
import org.testng.annotations.Test;

/** Runs tests with TestNG. All classes go into one suite, since they may depend on each other. */
public final class TestNgTests extends TestListenerAdapter implements Consumer<Selection>, IMethodInterceptor {

    private static final int SUREFIRE_PRIORITY = 9999;

    private final Map<Class<?>, String> owners = new LinkedHashMap<>();
    private final ThreadLocal<Outcome> running = new ThreadLocal<>();
    private Selection selection;

    @Override
    public void accept(Selection given) {
        selection = given;
        for (String owner : selection.owners()) {
            for (Class<?> type : selection.load(owner)) {
                owners.put(type, owner);
                if (isAnnotated(type, Test.class) || isAnnotated(type, Factory.class)) {
                    selection.found(owner, !isAnnotated(type, Factory.class));
                }
            }
        }
        if (selection.isDiscovery() || owners.isEmpty()) {
            return;
        }
        TestNG testng = new TestNG(false);
        testng.setVerbose(0);
        testng.setTestClasses(owners.keySet().toArray(new Class<?>[0]));
        if (!selection.setting("tag").isEmpty()) {
            testng.setGroups(String.join(",", selection.setting("tag")));
        }
        if (!selection.setting("excludedTag").isEmpty()) {
            testng.setExcludedGroups(String.join(",", selection.setting("excludedTag")));
        }
        useSurefireGroups(testng);
        testng.addListener((ITestNGListener) this);
        testng.run();
        Outcomes.account("");
    }

    /** TestNG finds its tests by these annotations, also on superclasses and on the default methods of interfaces. */
    private static boolean isAnnotated(Class<?> type, Class<? extends Annotation> annotation) {
        return (
            type != null &&
            (type.isAnnotationPresent(annotation) ||
                Selection.methodsOf(type).stream().anyMatch(each -> each.isAnnotationPresent(annotation)) ||
                isAnnotated(type.getSuperclass(), annotation) ||
                Arrays.stream(type.getInterfaces()).anyMatch(each -> isAnnotated(each, annotation)))
        );
    }

    /** Surefire reads its groups as expressions, with a method selector of its own. */
    private void useSurefireGroups(TestNG testng) {
        String groups = selection.providerProperties().get("groups");
        String excluded = selection.providerProperties().get("excludegroups");
        if (groups == null && excluded == null) {
            return;
        }
        String name = "org.apache.maven.surefire.testng.utils.GroupMatcherMethodSelector";
        try {
            Class.forName(name).getMethod("setGroups", String.class, String.class).invoke(null, groups, excluded);
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException("Surefire's selector for groups could not be made", error);
        }
        testng.addMethodSelector(name, SUREFIRE_PRIORITY);
    }

    /** Keeps the wanted methods, with those that they depend on. */
    @Override
    public List<IMethodInstance> intercept(List<IMethodInstance> methods, ITestContext context) {
        List<ITestNGMethod> kept = new ArrayList<>();
        for (IMethodInstance each : methods) {
            Class<?> type = each.getMethod().getTestClass().getRealClass();
            if (selection.admits(ownerOf(type), type.getName(), each.getMethod().getMethodName())) {
                kept.add(each.getMethod());
            }
        }
        for (int index = 0; index < kept.size(); index++) {
            for (IMethodInstance each : methods) {
                if (needs(kept.get(index), each.getMethod()) && !kept.contains(each.getMethod())) {
                    kept.add(each.getMethod());
                }
            }
        }
        return methods
            .stream()
            .filter(each -> kept.contains(each.getMethod()))
            .collect(Collectors.toList());
    }

    private static boolean needs(ITestNGMethod method, ITestNGMethod other) {
        return (
            Arrays.stream(method.getMethodsDependedUpon()).anyMatch(name ->
                name.endsWith("." + other.getMethodName())
            ) || Arrays.stream(method.getGroupsDependedUpon()).anyMatch(Arrays.asList(other.getGroups())::contains)
        );
    }

    private String ownerOf(Class<?> type) {
        return owners.getOrDefault(type, type.getName());
    }

    private Outcome outcomeOf(ITestResult result) {
        Class<?> type = result.getTestClass().getRealClass();
        Class<?>[] parameters = result.getMethod().getConstructorOrMethod().getParameterTypes();
        String list = Arrays.stream(parameters)
            .map(Class::getTypeName)
            .collect(Collectors.joining(", ", "(", ")"));
        String label = parameters.length == 0 ? null : Arrays.deepToString(result.getParameters());
        return new Outcome(ownerOf(type), type.getName(), result.getMethod().getMethodName() + list, label);
    }

    private void end(ITestResult result, Consumer<Outcome> mark) {
        Outcome outcome = running.get() == null ? outcomeOf(result) : running.get();
        running.remove();
        mark.accept(outcome);
        outcome.end();
        account(result);
    }

    /** What prepares a suite or a group serves every class. */
    private void account(ITestResult result) {
        ITestNGMethod method = result.getMethod();
        boolean isShared =
            method.isBeforeSuiteConfiguration() ||
            method.isBeforeTestConfiguration() ||
            method.isBeforeGroupsConfiguration();
        Outcomes.account(isShared ? "" : ownerOf(result.getTestClass().getRealClass()));
    }

    @Override
    public void onStart(ITestContext context) {
        Outcomes.account("");
    }

    @Override
    public void onTestStart(ITestResult result) {
        running.set(outcomeOf(result).start());
    }

    @Override
    public void onTestSuccess(ITestResult result) {
        end(result, outcome -> {});
    }

    @Override
    public void onTestFailedButWithinSuccessPercentage(ITestResult result) {
        onTestSuccess(result);
    }

    @Override
    public void onTestFailure(ITestResult result) {
        end(result, outcome ->
            outcome.fail(result.getThrowable() == null ? new AssertionError() : result.getThrowable())
        );
    }

    @Override
    public void onTestSkipped(ITestResult result) {
        end(result, Outcome::skip);
    }

    @Override
    public void onConfigurationSuccess(ITestResult result) {
        account(result);
    }

    @Override
    public void onConfigurationFailure(ITestResult result) {
        onTestFailure(result);
    }
}
