package javalspmcp;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** The parameters of a plugin's step after Maven has configured it. One that its version lacks is passed over. */
final class Parameters {

    private final Object mojo;

    Parameters(Object mojo) {
        this.mojo = mojo;
    }

    Object get(String name) throws IllegalAccessException {
        List<Field> fields = fields(name);
        return fields.isEmpty() ? null : fields.get(0).get(mojo);
    }

    Parameters put(String name, Object value) throws IllegalAccessException {
        for (Field field : fields(name)) {
            field.set(mojo, value);
        }
        return this;
    }

    Class<?> typeOf(String name) {
        return fields(name).get(0).getType();
    }

    /**
     * Calls a method of the plugin's, or a static one if this stands for a class. Gives null if this version has no
     * such method.
     */
    Object call(String name, Object... args) throws ReflectiveOperationException {
        Class<?> own = mojo instanceof Class ? (Class<?>) mojo : mojo.getClass();
        for (Class<?> type = own; type != null; type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals(name) && method.getParameterCount() == args.length) {
                    method.setAccessible(true);
                    return method.invoke(mojo, args);
                }
            }
        }
        return null;
    }

    private List<Field> fields(String name) {
        List<Field> found = new ArrayList<>();
        for (Class<?> type = mojo.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    found.add(field);
                }
            }
        }
        return found;
    }
}
