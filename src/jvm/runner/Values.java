package javalspmcp;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Values as a person would read them, on one line of bounded length.
 *
 * No method of the project or of a library is called, since even a toString or an iterator may load or change
 * something. Their objects are shown by their fields, and so are those of the JDK's that JdkObjects finds unsafe to
 * ask. The debugger copies this class, JdkObjects and Fields into a JVM that it attaches to, so they use no other.
 */
public final class Values {

    /** The debugger throws this into a call that takes too long. */
    static final Error ENOUGH = new Error("ended, since it took too long");

    private static final int DEPTH = 3;
    private static final int ROOM_OF_FIELD = 20;

    private final StringBuilder out = new StringBuilder();
    private final Set<Object> above = Collections.newSetFromMap(new IdentityHashMap<>());
    private int room;

    /** The number of brackets that are open, without those of the JDK's wrappers. */
    private int depth;

    private Values(int room) {
        this.room = room;
    }

    /** Adds one item of a list. */
    private interface Part {
        void add() throws Throwable;
    }

    public static String show(Object value, int room) {
        Values values = new Values(room);
        values.add(value);
        return values.out.toString();
    }

    /** With a line for each. */
    public static String showAll(Object[] values, int room) {
        StringJoiner lines = new StringJoiner("\n");
        for (Object value : values) {
            lines.add(show(value, room));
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
            int outerDepth = depth;
            int outerRoom = room;
            try {
                addContent(value);
            } catch (Throwable error) {
                if (error == ENOUGH) {
                    throw ENOUGH;
                }
                out.setLength(start);
                out.append('<').append(nameOf(value)).append(": reading it threw ").append(nameOf(error)).append('>');
            }
            depth = outerDepth;
            room = outerRoom;
            above.remove(value);
        }
    }

    private void addContent(Object value) throws Throwable {
        Class<?> type = value.getClass();
        List<Part> parts = new ArrayList<>();
        if (type.isArray()) {
            for (int index = 0; index < Math.min(Array.getLength(value), room); index++) {
                Object item = Array.get(value, index);
                parts.add(() -> add(item));
            }
            addAll("[]", Array.getLength(value), parts);
        } else if (type.isSynthetic() && type.getName().contains("$$Lambda")) {
            out.append("<lambda>");
        } else if (value instanceof Throwable) {
            addThrowable((Throwable) value);
        } else if (!JdkObjects.isOfJdk(type)) {
            addForeign(value);
        } else if (value instanceof Optional || value instanceof AtomicReference) {
            Object held = value instanceof Optional
                ? ((Optional<?>) value).orElse(null)
                : ((AtomicReference<?>) value).get();
            out.append(nameOf(value));
            addAll("()", held == null ? 0 : 1, Collections.singletonList(() -> add(held)));
        } else if (JdkObjects.isContainer(type) || value instanceof Map.Entry) {
            if (!addItems(value)) {
                depth--;
                addInnards(value);
            }
        } else if (type.getMethod("toString").getDeclaringClass() == Object.class) {
            out.append(nameOf(value)).append('@').append(Integer.toHexString(System.identityHashCode(value)));
        } else {
            String text = JdkObjects.textOf(value);
            if (text == null) {
                addInnards(value);
            } else {
                addText(text, value instanceof Character ? "'" : value instanceof CharSequence ? "\"" : "");
            }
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
                out.append("\\u").append(Integer.toHexString(0x10000 | each).substring(1));
            } else {
                out.append(!quote.isEmpty() && (each == '\\' || each == quote.charAt(0)) ? "\\" : "").append(each);
            }
        }
        out.append(quote).append(most < text.length() ? "\u2026 (" + text.length() + " chars)" : "");
    }

    /** Adds what a collection, a map or an entry holds. False if that cannot be read safely. */
    private boolean addItems(Object container) throws Throwable {
        JdkObjects.Content content = JdkObjects.contentOf(container, room);
        if (content == null) {
            return false;
        }
        Class<?> type = JdkObjects.jdkClassOf(container.getClass());
        boolean hasEntries = !Collection.class.isAssignableFrom(type);
        List<Part> parts = new ArrayList<>();
        for (Object item : content.first) {
            parts.add(hasEntries ? () -> addEntry((Map.Entry<?, ?>) item) : () -> add(item));
        }
        if (JdkObjects.isContainer(type)) {
            addAll(hasEntries ? "{}" : "[]", content.size, parts);
        } else {
            parts.get(0).add();
        }
        return true;
    }

    private void addEntry(Map.Entry<?, ?> entry) {
        add(entry.getKey());
        out.append('=');
        add(entry.getValue());
    }

    /** `parts` may lack the last of the `size` items. */
    private void addAll(String brackets, int size, List<Part> parts) throws Throwable {
        out.append(brackets.charAt(0));
        int shown = 0;
        for (depth++; shown < Math.min(size, parts.size()) && depth <= DEPTH && out.length() < room; shown++) {
            out.append(shown > 0 ? ", " : "");
            parts.get(shown).add();
        }
        depth--;
        if (shown < size) {
            out.append(shown > 0 ? ", \u2026 " : "\u2026 ")
                .append(size - shown)
                .append(" more");
        }
        out.append(brackets.charAt(1));
    }

    /** A foreign exception may override getMessage, so it is shown by the message that it was given and its fields. */
    private void addThrowable(Throwable error) throws Throwable {
        Object message = JdkObjects.isPlain(error)
            ? error.getMessage()
            : Fields.read(error, Throwable.class.getDeclaredField("detailMessage"));
        List<Part> parts = foreignFieldsOf(error);
        if (message != null) {
            parts.add(0, () -> add(message));
        }
        out.append(nameOf(error));
        addAll("()", parts.size(), parts);
    }

    /** What a subclass of one of the JDK's collections has inherited comes last, as "super". */
    private void addForeign(Object value) throws Throwable {
        Class<?> inherited = JdkObjects.jdkClassOf(value.getClass());
        List<Part> parts = foreignFieldsOf(value);
        if (JdkObjects.isContainer(inherited) && !Modifier.isAbstract(inherited.getModifiers())) {
            parts.add(() -> {
                out.append("super=");
                depth--;
                out.append(addItems(value) ? "" : inherited.getSimpleName() + "{\u2026}");
                depth++;
            });
        }
        out.append(nameOf(value));
        addAll(inherited.getName().equals("java.lang.Record") ? "[]" : "{}", parts.size(), parts);
    }

    private List<Part> foreignFieldsOf(Object value) throws Throwable {
        List<Part> parts = new ArrayList<>();
        for (Class<?> type = value.getClass(); !JdkObjects.isOfJdk(type); type = type.getSuperclass()) {
            for (Field field : Fields.of(type)) {
                if (!field.isSynthetic()) {
                    int number = parts.size() + 1;
                    parts.add(() -> {
                        // One large field must leave room for those after it.
                        int kept = Math.min((parts.size() - number) * ROOM_OF_FIELD, (room - out.length()) * 2 / 3);
                        room -= kept;
                        addField(field, Fields.read(value, field));
                        room += kept;
                    });
                }
            }
        }
        return parts;
    }

    /** A transient field often leads to a framework's session or context, which would fill the line. */
    private void addField(Field field, Object value) {
        out.append(field.getName()).append('=');
        Class<?> type = value == null ? Object.class : value.getClass();
        boolean isData = value instanceof Enum || type.isArray() || JdkObjects.isContainer(type);
        if (!isData && Modifier.isTransient(field.getModifiers()) && !JdkObjects.isOfJdk(type)) {
            out.append(nameOf(value)).append("{\u2026}");
        } else {
            add(value);
        }
    }

    /** One of the JDK's objects by its fields, without those that are null, repeat another or lead back to it. */
    private void addInnards(Object value) throws Throwable {
        Set<Object> shown = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Part> parts = new ArrayList<>();
        for (Field field : Fields.allOf(value.getClass())) {
            Object held = Fields.read(value, field);
            boolean isNew = field.getType().isPrimitive() || (held != null && held != value && shown.add(held));
            if (isNew && !field.getName().matches("modCount|keySet|values|entrySet")) {
                parts.add(() -> {
                    out.append(field.isSynthetic() ? "of" : field.getName()).append('=');
                    add(held);
                });
            }
        }
        out.append(nameOf(value));
        addAll("{}", parts.size(), parts);
    }

    /** A nested class goes by its own name. A generated subclass keeps the name of the class that it stands in for. */
    private static String nameOf(Object value) {
        String name = value.getClass().getName().replaceFirst(".*\\.", "");
        return name.matches(".+\\$(\\$|\\w*(Proxy|Mock)\\b).*") ? name : name.replaceFirst(".*\\$(?=\\D)", "");
    }
}
