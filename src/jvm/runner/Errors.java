package javalspmcp;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Throwables and stacks as data. */
final class Errors {

    private static final int MOST_CAUSES = 60;
    private static final int MOST_SUPPRESSED = 20;
    /** An overridden getCause() may never return null. */
    private static final int LONGEST_WALK = 100_000;
    private static final int MOST_FRAMES = 400;
    private static final int MOST_TEXT = 100_000;

    private final Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private int suppressedCount;

    private Errors() {}

    /** The throwable, then its causes. */
    static List<Json> describe(Throwable error) {
        return new Errors().chainOf(error);
    }

    private List<Json> chainOf(Throwable error) {
        List<Throwable> chain = new ArrayList<>();
        Set<Throwable> inChain = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable each = error; each != null && chain.size() < LONGEST_WALK; each = causeOf(each)) {
            if (!inChain.add(each)) {
                break;
            }
            chain.add(each);
        }
        seen.addAll(chain);
        // The first say what failed and the last say why, so a chain that is too long loses its middle.
        int omitted = Math.max(chain.size() - MOST_CAUSES, 0);
        int gap = Math.min(MOST_CAUSES / 2, chain.size());
        chain.subList(gap, gap + omitted).clear();
        List<Json> described = new ArrayList<>();
        for (Throwable each : chain) {
            described.add(one(each, described.size() == gap - 1 ? omitted : 0));
        }
        return described;
    }

    private Json one(Throwable error, int omittedCauses) {
        List<List<Json>> suppressed = new ArrayList<>();
        int omittedSuppressed = 0;
        for (Throwable each : suppressedBy(error)) {
            if (!seen.add(each)) {
                continue;
            }
            if (++suppressedCount > MOST_SUPPRESSED) {
                omittedSuppressed++;
            } else {
                suppressed.add(chainOf(each));
            }
        }
        return new Json()
            .with("type", error.getClass().getName())
            .with("message", textOf(error, "getMessage"))
            .with("expected", textOf(error, "getExpected"))
            .with("actual", textOf(error, "getActual"))
            .with("frames", frames(error.getStackTrace()))
            .with("state", Snapshots.of(error))
            .with("suppressed", suppressed)
            .with("omitted", new Json().with("suppressed", omittedSuppressed).with("causes", omittedCauses));
    }

    private static Throwable causeOf(Throwable error) {
        try {
            return error.getCause();
        } catch (RuntimeException overriddenBadly) {
            return null;
        }
    }

    /** Groups of failures, such as opentest4j's MultipleFailuresError, list theirs in getFailures(). */
    private static List<Throwable> suppressedBy(Throwable error) {
        List<Throwable> all = new ArrayList<>(Arrays.asList(error.getSuppressed()));
        try {
            for (Object each : (Iterable<?>) error.getClass().getMethod("getFailures").invoke(error)) {
                if (each instanceof Throwable) {
                    all.add((Throwable) each);
                }
            }
            return all;
        } catch (ReflectiveOperationException | RuntimeException isNoGroup) {
            return all;
        }
    }

    static List<Json> frames(StackTraceElement[] stack) {
        return Arrays.stream(stack)
            .limit(MOST_FRAMES)
            .map(frame ->
                new Json()
                    .with("type", frame.getClassName())
                    .with("method", frame.getMethodName())
                    .with("file", frame.getFileName())
                    .with("line", frame.getLineNumber())
            )
            .collect(Collectors.toList());
    }

    /** JUnit 4 and opentest4j have getters of the same names for the two sides. The latter wraps the values. */
    private static String textOf(Object holder, String getter) {
        try {
            Class<?> type = getter.equals("getMessage") ? Throwable.class : holder.getClass();
            Object value = type.getMethod(getter).invoke(holder);
            if (value != null && value.getClass().getName().equals("org.opentest4j.ValueWrapper")) {
                return textOf(value, "getStringRepresentation");
            }
            String text = value == null ? null : value.toString();
            return text == null || text.length() <= MOST_TEXT ? text : text.substring(0, MOST_TEXT);
        } catch (ReflectiveOperationException | RuntimeException hasNone) {
            return null;
        }
    }
}
