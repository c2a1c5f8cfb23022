package javalspmcp;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Values as a person would read them, on one line of bounded length. The debugger copies this class into a JVM that it
 * attaches to, so it needs no other of ours.
 */
public final class Values {

    /** The debugger throws this into a call that takes too long. */
    static final Error ENOUGH = new Error("ended, since it took too long");

    private static final int DEPTH = 3;

    private final StringBuilder out = new StringBuilder();
    private final Set<Object> above = Collections.newSetFromMap(new IdentityHashMap<>());
    private final int room;
    private final boolean usesToString;

    private Values(int room, boolean usesToString) {
        this.room = room;
        this.usesToString = usesToString;
    }

    /** A toString from outside the JDK may change its object, so it runs only for a value that was asked for. */
    public static String show(Object value, int room, boolean usesToString) {
        Values values = new Values(room, usesToString);
        values.add(value);
        return values.out.toString();
    }

    /** With a line for each. */
    public static String showAll(Object[] values, int room, boolean usesToString) {
        StringJoiner lines = new StringJoiner("\n");
        for (Object value : values) {
            lines.add(show(value, room, usesToString));
        }
        return lines.toString();
    }

    private void add(Object value) {
        if (value == null || value instanceof Enum) {
            out.append(value == null ? "null" : ((Enum<?>) value).name());
        } else if (!above.add(value)) {
            out.append("<cycle>");
        } else {
            int start = out.length();
            try {
                addContent(value);
            } catch (Exception | LinkageError | StackOverflowError | AssertionError error) {
                out.setLength(start);
                out.append('<').append(nameOf(value)).append(": reading it threw ").append(nameOf(error)).append('>');
            }
            above.remove(value);
        }
    }

    private void addContent(Object value) throws NoSuchMethodException {
        Class<?> type = value.getClass();
        Class<?> printer = type.getMethod("toString").getDeclaringClass();
        if (value instanceof Character || (value instanceof CharSequence && isOfJdk(type))) {
            addText(value.toString(), value instanceof Character ? "'" : "\"");
        } else if (type.isArray()) {
            int length = Array.getLength(value);
            addAll("[]", length, IntStream.range(0, length).iterator(), index -> add(Array.get(value, index)));
        } else if (value instanceof Collection) {
            addAll("[]", ((Collection<?>) value).size(), ((Collection<?>) value).iterator(), this::add);
        } else if (value instanceof Map) {
            addAll("{}", ((Map<?, ?>) value).size(), ((Map<?, ?>) value).entrySet().iterator(), this::addEntry);
        } else if (value instanceof Map.Entry) {
            addEntry((Map.Entry<?, ?>) value);
        } else if (value instanceof Optional) {
            addHolder(value, ((Optional<?>) value).orElse(null));
        } else if (value instanceof AtomicReference) {
            addHolder(value, ((AtomicReference<?>) value).get());
        } else if (value instanceof Throwable) {
            addHolder(value, ((Throwable) value).getMessage());
        } else if (type.isSynthetic()) {
            out.append("<lambda>");
        } else if (printer != Object.class && (isOfJdk(type) || (usesToString && !isRecord(type)))) {
            addText(String.valueOf(value.toString()), "");
        } else {
            addFields(value);
        }
    }

    private void addText(String text, String quote) {
        int most = Math.min(text.length(), Math.max(room - out.length(), 20));
        out.append(quote);
        for (char each : text.substring(0, most).toCharArray()) {
            int escape = "\n\r\t".indexOf(each);
            if (escape >= 0) {
                out.append('\\').append("nrt".charAt(escape));
            } else if (Character.isISOControl(each)) {
                out.append(String.format("\\u%04x", (int) each));
            } else {
                out.append(!quote.isEmpty() && (each == '\\' || each == quote.charAt(0)) ? "\\" : "").append(each);
            }
        }
        out.append(quote).append(most < text.length() ? "\u2026 (" + text.length() + " chars)" : "");
    }

    private void addEntry(Map.Entry<?, ?> entry) {
        add(entry.getKey());
        out.append('=');
        add(entry.getValue());
    }

    private void addHolder(Object holder, Object content) {
        out.append(nameOf(holder));
        addAll("()", content == null ? 0 : 1, Collections.singleton(content).iterator(), this::add);
    }

    private <T> void addAll(String brackets, int size, Iterator<T> items, Consumer<T> adder) {
        out.append(brackets.charAt(0));
        int shown = 0;
        for (; shown < size && above.size() <= DEPTH && out.length() < room && items.hasNext(); shown++) {
            out.append(shown > 0 ? ", " : "");
            adder.accept(items.next());
        }
        if (shown < size) {
            out.append(shown > 0 ? ", \u2026 " : "\u2026 ")
                .append(size - shown)
                .append(" more");
        }
        out.append(brackets.charAt(1));
    }

    private void addFields(Object value) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> type = value.getClass(); !isOfJdk(type); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                    field.setAccessible(true);
                    fields.add(field);
                }
            }
        }
        out.append(nameOf(value));
        if (isOfJdk(value.getClass())) {
            out.append('@').append(Integer.toHexString(System.identityHashCode(value)));
            return;
        }
        addAll(isRecord(value.getClass()) ? "[]" : "{}", fields.size(), fields.iterator(), field -> {
            out.append(field.getName()).append('=');
            try {
                add(field.get(value));
            } catch (IllegalAccessException error) {
                throw new IllegalStateException(error);
            }
        });
    }

    private static boolean isOfJdk(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getSystemClassLoader().getParent();
    }

    private static boolean isRecord(Class<?> type) {
        return type.getSuperclass().getName().equals("java.lang.Record");
    }

    private static String nameOf(Object value) {
        return value.getClass().getName().replaceFirst(".*\\.", "").replaceFirst(".*\\$(?=\\D)", "");
    }
}
