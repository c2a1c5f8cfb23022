package javalspmcp;

import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/**
 * Computes a digest of all that can be reached from one object, by which a change to it is noticed. It reads fields by
 * reflection, so it runs none of the project's code and takes none of its locks.
 */
final class StateWalk {

    private static final int MOST_OBJECTS = 100_000;

    /** Objects of these classes count by identity. They are immutable, or their state is the JVM's own. */
    private static final Pattern OPAQUE = Pattern.compile(
        "(sun|jdk|java\\.(math|net|time|security|nio\\.(charset|file)|lang\\.(reflect|invoke)))\\..*" +
            "|java\\.lang\\.(Class|Module.*|Package|ThreadGroup|ref\\.ReferenceQueue.*)" +
            "|java\\.io\\.(File|PrintStream)" +
            "|java\\.util\\.(Locale|Random|Currency|(regex|logging|concurrent\\.locks)\\..*)"
    );

    /** A logger leads to all other loggers, so it would seem to change in every test. */
    private static final Pattern LOGGER = Pattern.compile(
        "org\\.(slf4j|apache\\.(logging\\.)?log4j|jboss\\.logging)\\.Logger|org\\.apache\\.commons\\.logging\\.Log"
    );

    private static final ClassValue<Shape> SHAPES = new ClassValue<Shape>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            return new Shape(type);
        }
    };

    private static final AtomicLong VISITED = new AtomicLong();

    private final Map<Object, Integer> numbers = new IdentityHashMap<>();
    private final Deque<Object> pending = new ArrayDeque<>();
    private long hash;
    private int values;
    private boolean isComplete = true;
    private boolean isImmutable = true;

    private StateWalk() {}

    /** An enum constant counts by identity, unless it is the root and `entersEnum` is set. */
    static Digest digestOf(Object root, boolean entersEnum) {
        StateWalk walk = new StateWalk();
        try {
            if (entersEnum && root != null) {
                walk.pending.add(root);
            } else {
                walk.add(root);
            }
            walk.drain();
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
            return Digest.UNKNOWN;
        }
        VISITED.addAndGet(walk.values);
        return walk.isComplete ? new Digest(walk.hash, walk.isImmutable) : Digest.UNKNOWN;
    }

    /** The number of values that all walks have looked at. */
    static long visited() {
        return VISITED.get();
    }

    private void drain() throws ReflectiveOperationException {
        while (isComplete && !pending.isEmpty()) {
            visit(pending.poll());
        }
    }

    private void mix(long value) {
        values++;
        hash = Long.rotateLeft((hash + value + 1) * 0x9E3779B97F4A7C15L, 29);
    }

    private void add(Object value) {
        if (value == null) {
            mix(0);
        } else if (value instanceof String || isBox(value)) {
            mix(value instanceof Long ? (Long) value : value.hashCode());
        } else if (value instanceof Enum || SHAPES.get(value.getClass()).isOpaque) {
            // Each constant of the project's enums is watched by itself.
            mix(System.identityHashCode(value));
        } else if (numbers.containsKey(value)) {
            mix(numbers.get(value));
        } else if (numbers.size() < MOST_OBJECTS) {
            numbers.put(value, numbers.size());
            mix(System.identityHashCode(value.getClass()));
            pending.add(value);
        } else {
            isComplete = false;
        }
    }

    private static boolean isBox(Object value) {
        return (
            value instanceof Boolean ||
            value instanceof Character ||
            (value instanceof Number && value.getClass().getName().startsWith("java.lang."))
        );
    }

    private void visit(Object value) throws ReflectiveOperationException {
        Shape shape = SHAPES.get(value.getClass());
        isImmutable &= shape.isImmutable;
        if (value.getClass().isArray()) {
            visitArray(value);
        } else if (value instanceof StringBuilder) {
            mix(value.toString().hashCode());
        } else if (value instanceof ThreadLocal) {
            addThreadLocal(value);
        } else if (value instanceof Reference) {
            add(((Reference<?>) value).get());
        }
        for (Field field : shape.fields) {
            add(field.get(value));
        }
    }

    private void visitArray(Object array) {
        mix(Array.getLength(array));
        if (array instanceof Object[]) {
            for (Object each : (Object[]) array) {
                add(each);
            }
        } else {
            values += Array.getLength(array) / 16;
            mix(Arrays.deepHashCode(new Object[] { array }));
        }
    }

    /**
     * Takes this thread's value, which ThreadLocal.get would create, if it is a plain value or a map. Other objects in
     * a ThreadLocal are mostly buffers and pools, which change in every test and mean nothing to the next.
     */
    private void addThreadLocal(Object local) throws ReflectiveOperationException {
        String name = local instanceof InheritableThreadLocal ? "inheritableThreadLocals" : "threadLocals";
        Object map = read(Thread.class, name, Thread.currentThread());
        for (Object entry : map == null ? new Object[0] : (Object[]) read(map.getClass(), "table", map)) {
            Object value = entry != null && ((Reference<?>) entry).get() == local
                ? read(entry.getClass(), "value", entry)
                : null;
            if (value instanceof Map || value instanceof String || value instanceof Enum || isBox(value)) {
                add(value);
            }
        }
    }

    private static Object read(Class<?> type, String field, Object from) throws ReflectiveOperationException {
        return Agent.opened(type.getDeclaredField(field)).get(from);
    }

    /** What to read in the objects of one class. */
    private static final class Shape {

        private final boolean isOpaque;
        private final List<Field> fields = new ArrayList<>();
        private boolean isImmutable;

        Shape(Class<?> type) {
            isOpaque = isOpaque(type);
            isImmutable = !type.isArray();
            for (Class<?> each = type; each != null && !isOpaque; each = each.getSuperclass()) {
                if (each == Reference.class || each == ThreadLocal.class || each == StringBuilder.class) {
                    isImmutable = false;
                    break;
                }
                for (Field field : each == Enum.class ? new Field[0] : each.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers()) && !isBookkeeping(field)) {
                        fields.add(Agent.opened(field));
                        isImmutable &= Modifier.isFinal(field.getModifiers());
                    }
                }
            }
        }

        private static boolean isOpaque(Class<?> type) {
            boolean isJvmState = ClassLoader.class.isAssignableFrom(type) || Thread.class.isAssignableFrom(type);
            return !Agent.isOwn(type) && (isJvmState || OPAQUE.matcher(type.getName()).matches() || isLogger(type));
        }

        private static boolean isLogger(Class<?> type) {
            return (
                type != null &&
                (LOGGER.matcher(type.getName()).matches() ||
                    isLogger(type.getSuperclass()) ||
                    Arrays.stream(type.getInterfaces()).anyMatch(Shape::isLogger))
            );
        }

        /** The counters and cached views of the JDK's collections change while their content stays the same. */
        private static boolean isBookkeeping(Field field) {
            Class<?> owner = field.getDeclaringClass();
            boolean isCollection = Collection.class.isAssignableFrom(owner) || Map.class.isAssignableFrom(owner);
            if (!isCollection || !owner.getName().startsWith("java.util.")) {
                return false;
            }
            boolean isView = field.getName().matches("(navigable)?[kK]eySet|entrySet|values");
            return field.getType() == int.class || (isView && Collection.class.isAssignableFrom(field.getType()));
        }
    }
}
