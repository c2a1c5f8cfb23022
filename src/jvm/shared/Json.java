package javalspmcp;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/** An object in an answer for the daemon. The text is ASCII, so no charset comes between the two. */
final class Json {

    private final Map<String, Object> fields = new LinkedHashMap<>();

    Json with(String name, Object value) {
        fields.put(name, value);
        return this;
    }

    boolean has(String name) {
        return fields.containsKey(name);
    }

    /** Leaves out the members that are null. */
    static String of(Object value) {
        if (value instanceof Json) {
            return of(((Json) value).fields);
        }
        if (value instanceof Map) {
            StringJoiner members = new StringJoiner(",", "{", "}");
            ((Map<?, ?>) value).forEach((name, member) -> {
                if (member != null) {
                    members.add(quoted(name.toString()) + ":" + of(member));
                }
            });
            return members.toString();
        }
        if (value instanceof Collection) {
            StringJoiner items = new StringJoiner(",", "[", "]");
            ((Collection<?>) value).forEach(item -> items.add(of(item)));
            return items.toString();
        }
        return value instanceof Number || value instanceof Boolean ? value.toString() : quoted(String.valueOf(value));
    }

    private static String quoted(String text) {
        StringBuilder out = new StringBuilder("\"");
        for (char each : text.toCharArray()) {
            if (each < ' ' || each > '~' || each == '"' || each == '\\') {
                out.append("\\u").append(Integer.toHexString(0x10000 | each).substring(1));
            } else {
                out.append(each);
            }
        }
        return out.append('"').toString();
    }
}
