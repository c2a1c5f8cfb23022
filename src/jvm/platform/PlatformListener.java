package javalspmcp;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Reports the outcomes of a test plan, and which top-level classes were running when code was used. */
final class PlatformListener implements TestExecutionListener {

    private final Map<String, String> owners;
    private final List<String> classes;
    private final boolean isSurefire;
    private final Map<String, Outcome> running = new ConcurrentHashMap<>();
    /** The engines' children that have started and not ended, with their top-level classes. */
    private final Map<String, String> active = new ConcurrentHashMap<>();
    private final Set<String> reported = ConcurrentHashMap.newKeySet();
    private TestPlan plan;

    /** `owners` has the top-level class for the unique id of each child of an engine. */
    PlatformListener(Map<String, String> owners, List<String> classes, boolean isSurefire) {
        this.isSurefire = isSurefire;
        this.owners = owners;
        this.classes = classes;
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
        // The discovery of the whole plan repeated that of each class.
        Outcomes.account("-");
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (isChildOfEngine(test)) {
            account();
            active.put(test.getUniqueId(), ownerOf(test));
        }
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
        } else if (counts(test)) {
            outcome.end();
        }
        reported.add(test.getUniqueId());
        if (isChildOfEngine(test)) {
            account();
            active.remove(test.getUniqueId());
        }
    }

    /**
     * Gradle does not count a test that holds others, as a feature of Spock holds its rows. Nor does it count an id
     * twice, which Spek gives a test that a suite runs again.
     */
    private boolean counts(TestIdentifier test) {
        return test.isTest() && (isSurefire || (!test.isContainer() && !reported.contains(test.getUniqueId())));
    }

    private boolean isChildOfEngine(TestIdentifier test) {
        return plan.getParent(test).filter(parent -> plan.getRoots().contains(parent)).isPresent();
    }

    /** What ran outside every class counts for all of them. */
    private void account() {
        Set<String> users = new HashSet<>(active.values());
        Outcomes.account(users.isEmpty() ? Collections.singleton("") : users);
    }

    /** A failure of an engine itself goes to the last class. */
    private String ownerOf(TestIdentifier childOfEngine) {
        return owners.getOrDefault(childOfEngine.getUniqueId(), classes.get(classes.size() - 1));
    }

    /** An invocation or a dynamic test goes by the outermost method above it, with the names on the way as a label. */
    private Outcome outcomeOf(TestIdentifier test) {
        List<TestIdentifier> path = new ArrayList<>();
        for (TestIdentifier each = test; plan.getParent(each).isPresent(); each = plan.getParent(each).get()) {
            path.add(0, each);
        }
        String owner = ownerOf(path.isEmpty() ? test : path.get(0));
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
        return new Outcome(owner, type, method, labels.isEmpty() ? null : String.join(" > ", labels));
    }
}
