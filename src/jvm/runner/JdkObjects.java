package javalspmcp;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Clock;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Vector;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;

/**
 * Asks the JDK's own objects for their content, but only where that cannot reach foreign code, which is the project's
 * or a library's, and cannot wait for another thread.
 *
 * A JDK class alone is no proof of that: a view or a wrapper passes each call on to what it was made from. So the
 * object's fields are checked first. A collection is then read through a shallow copy. No thread holds the copy's
 * monitor, and the copy has the JDK's class where the original has a foreign subclass that overrides its methods.
 */
final class JdkObjects {

    private static final int MOST_OBJECTS = 500;
    private static final long LOCK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** The first items of a collection, or entries of a map, and the number of all. */
    static final class Content {

        final List<Object> first = new ArrayList<>();
        int size;
    }

    private final Map<Object, Object> copies = new IdentityHashMap<>();
    private final List<ReentrantLock> held = new ArrayList<>();

    private JdkObjects() {}

    static boolean isOfJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return (
            (loader == null || loader == ClassLoader.getSystemClassLoader().getParent()) &&
            !Proxy.class.isAssignableFrom(type) &&
            type.getName().matches("(java|javax|jdk|sun|com\\.sun|org\\.(w3c|xml|ietf))\\..*")
        );
    }

    /** The class itself, or the nearest superclass that is the JDK's. */
    static Class<?> jdkClassOf(Class<?> type) {
        return isOfJdk(type) ? type : jdkClassOf(type.getSuperclass());
    }

    static boolean isContainer(Class<?> type) {
        return Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type) || type == Map.Entry.class;
    }

    /** What the JDK's part of a collection, a map or an entry holds. Null if it cannot be read safely. */
    static Content contentOf(Object container, int most) throws Throwable {
        JdkObjects reader = new JdkObjects();
        try {
            Object readable = reader.readable(container);
            return readable == null ? null : read(readable, most);
        } finally {
            reader.held.forEach(ReentrantLock::unlock);
        }
    }

    private static Content read(Object readable, int most) {
        Content content = new Content();
        boolean isMap = !(readable instanceof Collection);
        Collection<?> all = !isMap
            ? (Collection<?>) readable
            : readable instanceof Map
              ? ((Map<?, ?>) readable).entrySet()
              : Collections.singleton(readable);
        content.size = all.size();
        for (Iterator<?> items = all.iterator(); content.first.size() < most && items.hasNext(); ) {
            Object item = items.next();
            content.first.add(isMap ? new AbstractMap.SimpleImmutableEntry<>((Map.Entry<?, ?>) item) : item);
        }
        return content;
    }

    /** The container or a copy of it, which is safe to iterate. Null if there is none. */
    private Object readable(Object container) throws Throwable {
        if (copies.containsKey(container)) {
            return copies.get(container);
        }
        Class<?> type = jdkClassOf(container.getClass());
        boolean isCopied = canBeCopied(type);
        if ((!isCopied && type != container.getClass()) || comparesByForeignCode(container, type)) {
            return null;
        }
        Object result = isCopied ? Fields.copy(container, type) : container;
        copies.put(container, result);
        for (Field field : Fields.allOf(type)) {
            Object value = Fields.read(result, field);
            Object safe = value == null ? null : readablePart(field, value);
            // A lock is missing only in a mock.
            if (safe == null && (value != null || field.getType() == ReentrantLock.class)) {
                return null;
            }
            if (isCopied && safe != value) {
                Fields.write(result, field, safe);
            }
        }
        return result;
    }

    /** What the copy is to have in this field. Null if the value makes the container unsafe to iterate. */
    private Object readablePart(Field field, Object value) throws Throwable {
        Class<?> declared = field.getType();
        if (declared == Object.class) {
            // Any other field of this type holds an item, which iterating does not call.
            return field.getName().equals("mutex") || field.getName().equals("lock") ? new Object() : value;
        }
        if (declared.isPrimitive() || declared.isArray() || declared == Comparator.class) {
            return value;
        }
        if (!copies.containsKey(value) && !isOfJdk(value.getClass())) {
            return null;
        }
        if (value instanceof ReentrantLock) {
            return hold((ReentrantLock) value) ? value : null;
        }
        return isContainer(declared) ? readable(value) : value;
    }

    /** Iterating the excluded classes tidies up nodes that a copy would share, and so would damage the original. */
    private static boolean canBeCopied(Class<?> type) {
        String tidying = "java\\.util\\.(WeakHashMap|concurrent\\.(?!ConcurrentHashMap|CopyOnWrite)).*";
        return !Modifier.isAbstract(type.getModifiers()) && !type.getName().matches(tidying);
    }

    /** A range of a sorted collection compares each key with its bounds. */
    private static boolean comparesByForeignCode(Object container, Class<?> type) throws Throwable {
        for (Field field : Fields.allOf(type)) {
            Object bound = field.getName().matches("lo|hi") ? Fields.read(container, field) : null;
            if (bound != null && !((bound instanceof Enum || isPlain(bound)) && hasPlainComparator(container))) {
                return true;
            }
        }
        return type.getName().startsWith("java.util.ReverseOrderSorted");
    }

    private static boolean hasPlainComparator(Object sorted) throws Throwable {
        for (Field field : Fields.allOf(jdkClassOf(sorted.getClass()))) {
            boolean isWhole = field.getName().equals("m");
            Object value = isWhole || field.getType() == Comparator.class ? Fields.read(sorted, field) : null;
            if (value != null && !(isWhole ? hasPlainComparator(value) : isPlain(value))) {
                return false;
            }
        }
        return true;
    }

    /** It gives up soon, since the owner may be suspended. A timed tryLock would clear the thread's interrupt. */
    private boolean hold(ReentrantLock lock) {
        for (long began = System.nanoTime(); !lock.tryLock(); Thread.yield()) {
            if (System.nanoTime() - began > LOCK_NANOS) {
                return false;
            }
        }
        return held.add(lock);
    }

    /** The toString of one of the JDK's objects. Null if it cannot be called safely. */
    static String textOf(Object value) throws Throwable {
        Class<?> type = value.getClass();
        if (!isPlain(value)) {
            return null;
        }
        boolean takesMonitor = Modifier.isSynchronized(type.getMethod("toString").getModifiers());
        return (takesMonitor ? Fields.copy(value, type) : value).toString();
    }

    /** Whether all that the object refers to, however indirectly, is the JDK's and needs no lock that may be held. */
    static boolean isPlain(Object root) throws Throwable {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> left = new ArrayDeque<>(Collections.singleton(root));
        while (!left.isEmpty()) {
            Object each = left.pop();
            Class<?> type = each.getClass();
            if ((!type.isArray() && !isOfJdk(type)) || (each != root && mayBlock(each)) || seen.size() > MOST_OBJECTS) {
                return false;
            }
            if (isValue(each) || !seen.add(each)) {
                continue;
            }
            List<Object> parts = new ArrayList<>();
            if (each instanceof Object[]) {
                if (((Object[]) each).length > MOST_OBJECTS) {
                    return false;
                }
                Collections.addAll(parts, (Object[]) each);
            }
            for (Field field : Fields.allOf(type)) {
                parts.add(field.getType().isPrimitive() ? null : Fields.read(each, field));
            }
            parts.removeIf(part -> part == null);
            left.addAll(parts);
        }
        return true;
    }

    /** For one of the JDK's objects: whether its text is made without asking the objects that it refers to. */
    private static boolean isValue(Object value) {
        String name = value.getClass().getName();
        return (
            value instanceof Enum ||
            value instanceof Thread ||
            value instanceof Path ||
            value instanceof Pattern ||
            value instanceof StackTraceElement[] ||
            name.matches("java\\.lang\\.(String|Class|Boolean|Character|Byte|Short|Integer|Long|Float|Double)") ||
            (name.matches("java\\.time\\.[^.]*") && !(value instanceof Clock))
        );
    }

    private static boolean mayBlock(Object value) {
        return (
            value instanceof StringBuffer ||
            value instanceof Vector ||
            value instanceof Hashtable ||
            value.getClass().getName().startsWith("java.util.Collections$Synchronized") ||
            (value instanceof ReentrantLock && ((ReentrantLock) value).isLocked())
        );
    }
}
