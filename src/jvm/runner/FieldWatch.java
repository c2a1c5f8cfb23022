package javalspmcp;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A watch on a field. src/jvm/writes has each write call in here. The daemon has compiled the watch's condition and
 * expressions into a private method of the field's class, which this calls with the value that was written.
 */
public final class FieldWatch extends ClassValue<MethodHandle> {

    private static final List<FieldWatch> ALL = new CopyOnWriteArrayList<>();
    private static final MethodType PROBE = MethodType.methodType(void.class, int.class, Object.class);

    private final int id;
    private final String typeName;
    private final String fieldName;
    private volatile boolean isStatic;

    private FieldWatch(int id, String typeName, String fieldName) {
        this.id = id;
        this.typeName = typeName;
        this.fieldName = fieldName;
    }

    static void begin(int id, String typeName, String fieldName) {
        ALL.add(new FieldWatch(id, typeName, fieldName));
    }

    /** After one of Field's setters, for any field. */
    public static void afterSet(Object owner, Object value, Field field) {
        afterWrite(owner, value, field.getDeclaringClass(), field.getName());
    }

    /** `type` declares or inherits the field. `owner` is null for a static field, and before the call of super(...). */
    public static void afterWrite(Object owner, Object value, Class<?> type, String name) {
        for (FieldWatch watch : ALL) {
            if (watch.fieldName.equals(name)) {
                watch.record(owner, value, type);
            }
        }
    }

    private void record(Object owner, Object value, Class<?> type) {
        try {
            MethodHandle probe = get(type);
            if (probe != null && (owner != null || isStatic)) {
                probe.invokeExact(owner, id, value);
            } else if (probe != null) {
                Watch.writtenEarly(id, value);
            }
        } catch (Throwable error) {
            Watch.doubt(id, error);
        }
    }

    /** The method to call for a field that is reached through this class. Null if that is another field of the name. */
    @Override
    protected MethodHandle computeValue(Class<?> type) {
        Class<?> declarer = type;
        while (declarer != null && !declarer.getName().equals(typeName)) {
            declarer = declarer.getSuperclass();
        }
        try {
            for (Class<?> each = type; declarer != null; each = each.getSuperclass()) {
                for (Field field : each.getDeclaredFields()) {
                    if (field.getName().equals(fieldName)) {
                        isStatic |= each == declarer && Modifier.isStatic(field.getModifiers());
                        return each == declarer ? probeIn(declarer) : null;
                    }
                }
            }
            return null;
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }

    private MethodHandle probeIn(Class<?> type) throws ReflectiveOperationException {
        MethodHandle method = isStatic
            ? MethodHandles.dropArguments(Fields.lookup().findStatic(type, "staticWatch$", PROBE), 0, Object.class)
            : Fields.lookup().findVirtual(type, "watch$", PROBE);
        return method.asType(PROBE.insertParameterTypes(0, Object.class));
    }
}
