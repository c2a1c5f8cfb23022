package javalspmcp;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;

/** Starts a program as the java command would. */
final class Launch {

    private Launch() {}

    static void main(String name, List<String> args) throws Throwable {
        try {
            Class<?> type = Class.forName(name, true, ClassLoader.getSystemClassLoader());
            Method main = find(type, String[].class);
            main = main == null ? find(type) : main;
            if (main == null) {
                Events.send("fatal", new Json().with("error", Errors.describe(new NoSuchMethodError(name + ".main"))));
                System.exit(1);
            }
            main.setAccessible(true);
            Object receiver = Modifier.isStatic(main.getModifiers()) ? null : instanceOf(type);
            Object[] given = { args.toArray(new String[0]) };
            main.invoke(receiver, Arrays.copyOf(given, main.getParameterCount()));
        } catch (InvocationTargetException | ExceptionInInitializerError wrapped) {
            Throwable error = wrapped instanceof Error ? wrapped : wrapped.getCause();
            Events.send("uncaught", new Json().with("error", Errors.describe(error)));
            StackTraceElement[] frames = error.getStackTrace();
            int end = frames.length;
            while (end > 0 && frames[end - 1].getClassName().matches("(javalspmcp|java\\.lang|.*\\.reflect)\\..*")) {
                end--;
            }
            error.setStackTrace(Arrays.copyOf(frames, end));
            throw error;
        }
    }

    private static Object instanceOf(Class<?> type) throws ReflectiveOperationException {
        Constructor<?> constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    private static Method find(Class<?> type, Class<?>... parameters) {
        try {
            return type == null ? null : type.getDeclaredMethod("main", parameters);
        } catch (NoSuchMethodException notHere) {
            return find(type.getSuperclass(), parameters);
        }
    }
}
