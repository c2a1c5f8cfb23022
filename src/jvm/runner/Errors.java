package javalspmcp;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Throwables and stacks as data. */
final class Errors {

    private static final int MOST_CAUSES = 10;
    private static final int MOST_FRAMES = 400;
    private static final int MOST_TEXT = 100_000;

    private Errors() {}

    /** The throwable, then its causes. */
    static List<Json> describe(Throwable error) {
        List<Json> chain = new ArrayList<>();
        for (Throwable each = error; each != null && chain.size() < MOST_CAUSES; each = each.getCause()) {
            chain.add(
                new Json()
                    .with("type", each.getClass().getName())
                    .with("message", textOf(each, "getMessage"))
                    .with("expected", textOf(each, "getExpected"))
                    .with("actual", textOf(each, "getActual"))
                    .with("frames", frames(each.getStackTrace()))
                    .with("state", Snapshots.of(each))
            );
        }
        return chain;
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
