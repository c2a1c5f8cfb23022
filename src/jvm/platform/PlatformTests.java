package javalspmcp;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.Filter;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;

/**
 * Runs tests on the JUnit Platform as Surefire does: in one session, it discovers each class alone, and then executes
 * all that hold tests as one plan. Classes are selected by name. It keeps to API that versions 1.0 to 6 share.
 */
public final class PlatformTests implements Consumer<Selection> {

    /** The top-level class that brought each of the engines' children, by unique id. */
    private final Map<String, String> owners = new HashMap<>();
    private final List<Filter<?>> filters = new ArrayList<>();
    private final Map<String, String> parameters = new HashMap<>();
    private Selection selection;

    @Override
    public void accept(Selection given) {
        selection = given;
        try {
            readSettings();
            if (selection.isDiscovery()) {
                discover(Launchers.withoutListeners());
            } else {
                Launchers.inSession(this::run);
                Outcomes.account("");
            }
        } catch (ReflectiveOperationException error) {
            Throwable cause = error instanceof InvocationTargetException ? error.getCause() : error;
            throw cause instanceof RuntimeException ? (RuntimeException) cause : new IllegalStateException(cause);
        }
    }

    private void readSettings() throws ReflectiveOperationException {
        if (!selection.providerProperties().isEmpty()) {
            SurefireProvider provider = new SurefireProvider(selection.providerProperties());
            filters.addAll(Arrays.asList(provider.filters()));
            parameters.putAll(provider.configurationParameters());
        }
        given("tag").ifPresent(tags -> filters.add(TagFilter.includeTags(tags)));
        given("excludedTag").ifPresent(tags -> filters.add(TagFilter.excludeTags(tags)));
        given("engine").ifPresent(ids -> filters.add(EngineFilter.includeEngines(ids)));
        given("excludedEngine").ifPresent(ids -> filters.add(EngineFilter.excludeEngines(ids)));
    }

    private Optional<List<String>> given(String name) {
        return Optional.of(selection.setting(name)).filter(values -> !values.isEmpty());
    }

    private void run(Launcher launcher) {
        // The first discovery only tells the classes' tests apart, which a trial of one class does not need.
        List<String> holders = selection.isTrialOfOneClass() ? selection.owners() : discover(launcher);
        LauncherDiscoveryRequestBuilder request = requestFor(holders).filters(filters.toArray(new Filter<?>[0]));
        if (holders.stream().anyMatch(selection::filters)) {
            request.filters((PostDiscoveryFilter) test -> FilterResult.includedIf(admits(test, holders)));
        }
        if (!holders.isEmpty()) {
            boolean isSurefire = !selection.providerProperties().isEmpty();
            launcher.execute(request.build(), new PlatformListener(owners, holders, isSurefire));
        }
    }

    /** The classes that hold tests. Only the filters for engines apply, since tags say nothing of that. */
    private List<String> discover(Launcher launcher) {
        Outcomes.account("");
        Filter<?>[] engines = filters.stream().filter(EngineFilter.class::isInstance).toArray(Filter<?>[]::new);
        List<String> holders = new ArrayList<>();
        for (String owner : selection.owners()) {
            try {
                TestPlan plan = launcher.discover(requestFor(Arrays.asList(owner)).filters(engines).build());
                if (plan.containsTests()) {
                    holders.add(owner);
                    selection.found(owner, note(plan, owner));
                }
            } catch (RuntimeException | LinkageError error) {
                selection.fail(owner, error);
            }
            Outcomes.account(owner);
        }
        return holders;
    }

    /** Notes what belongs to the class, and returns whether all of its tests are its own methods. */
    private boolean note(TestPlan plan, String owner) {
        boolean isBounded = true;
        for (TestIdentifier engine : plan.getRoots()) {
            plan.getChildren(engine).forEach(child -> owners.putIfAbsent(child.getUniqueId(), owner));
            boolean isJupiter = engine.getUniqueId().equals("[engine:junit-jupiter]");
            boolean isKnown = engine.getUniqueId().matches("\\[engine:(junit-vintage|testng)]");
            for (TestIdentifier test : plan.getDescendants(engine)) {
                if (!isJupiter && plan.getChildren(test).isEmpty()) {
                    TestSource source = test.getSource().orElse(null);
                    String type = source instanceof MethodSource ? ((MethodSource) source).getClassName() : "";
                    isBounded &= isKnown && (type + "$").startsWith(owner + "$");
                }
            }
        }
        return isBounded;
    }

    private LauncherDiscoveryRequestBuilder requestFor(List<String> wanted) {
        List<DiscoverySelector> selectors = new ArrayList<>();
        for (String owner : wanted) {
            selection.namesIn(owner).forEach(name -> selectors.add(DiscoverySelectors.selectClass(name)));
        }
        return LauncherDiscoveryRequestBuilder.request().selectors(selectors).configurationParameters(parameters);
    }

    private boolean admits(TestDescriptor test, List<String> holders) {
        String owner = owners.isEmpty() ? holders.get(0) : null;
        for (TestDescriptor each = test; owner == null && each != null; each = each.getParent().orElse(null)) {
            owner = owners.get(each.getUniqueId().toString());
        }
        TestSource source = test.getSource().orElse(null);
        return source instanceof MethodSource
            ? selection.admits(owner, ((MethodSource) source).getClassName(), ((MethodSource) source).getMethodName())
            : selection.admits(owner, owner, test.getDisplayName());
    }
}
