package javalspmcp;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests on the JUnit Platform, one top-level class at a time. It keeps to API that versions 1.0 to 6 share. */
public final class PlatformTests implements Consumer<Selection>, TestExecutionListener {

    private final Map<String, Outcome> running = new ConcurrentHashMap<>();
    private final Set<String> reported = ConcurrentHashMap.newKeySet();
    private TestPlan plan;
    private String owner;

    @Override
    public void accept(Selection selection) {
        Launcher launcher = LauncherFactory.create();
        Outcomes.account("");
        selection.forEach((name, classes) -> {
            owner = name;
            LauncherDiscoveryRequestBuilder request = requestFor(selection);
            classes.forEach(type -> request.selectors(DiscoverySelectors.selectClass(type)));
            launcher.execute(request.build(), this);
            Outcomes.account(name);
        });
    }

    private LauncherDiscoveryRequestBuilder requestFor(Selection selection) {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        given(selection, "tag").ifPresent(tags -> request.filters(TagFilter.includeTags(tags)));
        given(selection, "excludedTag").ifPresent(tags -> request.filters(TagFilter.excludeTags(tags)));
        given(selection, "engine").ifPresent(ids -> request.filters(EngineFilter.includeEngines(ids)));
        given(selection, "excludedEngine").ifPresent(ids -> request.filters(EngineFilter.excludeEngines(ids)));
        for (String pair : selection.setting("parameter")) {
            request.configurationParameter(pair.split("=", 2)[0], pair.split("=", 2)[1]);
        }
        if (selection.filters(owner)) {
            request.filters((PostDiscoveryFilter) test -> FilterResult.includedIf(admits(selection, test)));
        }
        return request;
    }

    private static Optional<List<String>> given(Selection selection, String name) {
        return Optional.of(selection.setting(name)).filter(values -> !values.isEmpty());
    }

    private boolean admits(Selection selection, TestDescriptor test) {
        TestSource source = test.getSource().orElse(null);
        return source instanceof MethodSource
            ? selection.admits(owner, ((MethodSource) source).getClassName(), ((MethodSource) source).getMethodName())
            : selection.admits(owner, owner, test.getDisplayName());
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
        reported.clear();
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (plan.getParent(test).isPresent()) {
            running.put(test.getUniqueId(), outcomeOf(test).start());
        }
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        List<TestIdentifier> all = new ArrayList<>(plan.getDescendants(test));
        all.add(test);
        for (TestIdentifier each : all) {
            if (plan.getChildren(each).isEmpty() && reported.add(each.getUniqueId())) {
                outcomeOf(each).skip().end();
            }
        }
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Outcome outcome = Optional.ofNullable(running.remove(test.getUniqueId())).orElseGet(() -> outcomeOf(test));
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            outcome.fail(result.getThrowable().orElseGet(AssertionError::new)).end();
        } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            executionSkipped(test, "");
        } else if (test.isTest()) {
            outcome.end();
        }
        reported.add(test.getUniqueId());
    }

    /** An invocation or a dynamic test goes by the outermost method above it, with the names on the way as a label. */
    private Outcome outcomeOf(TestIdentifier test) {
        List<TestIdentifier> path = new ArrayList<>();
        for (TestIdentifier each = test; plan.getParent(each).isPresent(); each = plan.getParent(each).get()) {
            path.add(0, each);
        }
        String type = owner;
        String method = null;
        List<String> labels = new ArrayList<>();
        for (TestIdentifier each : path) {
            TestSource source = each.getSource().orElse(null);
            if (method == null && source instanceof MethodSource) {
                MethodSource declared = (MethodSource) source;
                String parameters = Optional.ofNullable(declared.getMethodParameterTypes()).orElse("");
                type = declared.getClassName();
                method = declared.getMethodName() + "(" + parameters + ")";
            } else if (method == null && source instanceof ClassSource && !each.getDisplayName().startsWith("[")) {
                type = ((ClassSource) source).getClassName();
            } else {
                labels.add(each.getDisplayName());
            }
        }
        return new Outcome(type, method, labels.isEmpty() ? null : String.join(" > ", labels));
    }
}
