package javalspmcp;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads the fields of any object, including those that its module keeps closed.
 *
 * Opening the modules would open them to the program too, and sun.misc.Unsafe prints a warning into the program's
 * output. So this builds a lookup with full access, by the factory that the JDK offers to serialization libraries.
 */
final class Fields {

    private static final int FULL_ACCESS = -1;

    private static volatile MethodHandles.Lookup lookup;

    private Fields() {}

    /** The instance fields that the class itself declares. */
    static List<Field> of(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Field field : type.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers())) {
                fields.add(field);
            }
        }
        return fields;
    }

    /** The instance fields of the class and of its superclasses. */
    static List<Field> allOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            fields.addAll(of(each));
        }
        return fields;
    }

    static Object read(Object owner, Field field) throws Throwable {
        return lookup().unreflectGetter(field).invoke(owner);
    }

    /** A new object of the class `type`, which `original` is or extends, with the same fields. No constructor runs. */
    static Object copy(Object original, Class<?> type) throws Throwable {
        Class<?> unsafe = Class.forName("sun.misc.Unsafe");
        Object instance = lookup().findStaticGetter(unsafe, "theUnsafe", unsafe).invoke();
        Object copy = unsafe.getMethod("allocateInstance", Class.class).invoke(instance, type);
        for (Field field : allOf(type)) {
            write(copy, field, read(original, field));
        }
        return copy;
    }

    /** Only for an object from {@link #copy}. */
    static void write(Object copy, Field field, Object value) throws Throwable {
        lookup().findSetter(field.getDeclaringClass(), field.getName(), field.getType()).invoke(copy, value);
    }

    static MethodHandles.Lookup lookup() throws ReflectiveOperationException {
        if (lookup == null) {
            lookup = newLookup();
        }
        return lookup;
    }

    private static MethodHandles.Lookup newLookup() throws ReflectiveOperationException {
        Class<?> type = MethodHandles.Lookup.class;
        try {
            return construct(type.getDeclaredConstructor(Class.class, int.class), Object.class, FULL_ACCESS);
        } catch (NoSuchMethodException sinceJava14) {
            Constructor<?> constructor = type.getDeclaredConstructor(Class.class, Class.class, int.class);
            return construct(constructor, Object.class, null, FULL_ACCESS);
        }
    }

    private static MethodHandles.Lookup construct(Constructor<?> hidden, Object... arguments)
        throws ReflectiveOperationException {
        Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
        Constructor<?> callable = (Constructor<?>) factory
            .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
            .invoke(factory.getMethod("getReflectionFactory").invoke(null), hidden.getDeclaringClass(), hidden);
        // Only Java 8 leaves this to the caller.
        if (!callable.isAccessible()) {
            callable.setAccessible(true);
        }
        return (MethodHandles.Lookup) callable.newInstance(arguments);
    }
}
