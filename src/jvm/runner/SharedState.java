package javalspmcp;

import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javalspmcp.StateWalk.Digest;

/**
 * Follows the state that one test class leaves for the next. A period is the time between two reports to the daemon,
 * usually the run of one class. When a period has changed some state, every later class that uses this state inherits
 * all that the period ran. There are three kinds of state:
 *
 * <ul>
 *   <li>All that the project's static fields lead to. Its digest is compared at the end of each period.
 *   <li>System properties, which are compared in the same way.
 *   <li>Objects that a test framework keeps, such as a Spring context. Every use counts as a change.
 * </ul>
 */
public final class SharedState {

    static final String PROPERTY = "#property ";

    /** The fields that may yet change. */
    private static final Map<Field, Root> ROOTS = new ConcurrentHashMap<>();
    private static final Set<Field> KNOWN = ConcurrentHashMap.newKeySet();
    /** By the number of a field's name: the class through which it was last looked up. */
    private static final Map<Integer, Class<?>> RESOLVED = new ConcurrentHashMap<>();
    private static final Map<Long, Kept> KEPT = new ConcurrentHashMap<>();
    private static Map<Object, Object> properties = new HashMap<>();
    private static volatile int period;

    private SharedState() {}

    /** Called at the end of a static initializer. What the fields hold now is accounted for by the class's scope. */
    public static void initialized(Class<?> type) {
        try {
            for (Field field : type.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()) && !field.getName().equals("$jacocoData")) {
                    KNOWN.add(field);
                    Root root = new Root(field);
                    root.digest = root.read();
                    if (Modifier.isFinal(field.getModifiers()) && root.digest.isImmutable()) {
                        ROOTS.remove(field);
                    } else {
                        ROOTS.put(field, root);
                    }
                }
            }
        } catch (LinkageError | RuntimeException fieldTypeIsMissing) {
            Probe.changesWhenUsed(Probe.idOf(Agent.nameOf(type)));
        }
    }

    /** Called after code has read or written a static field, which it may have named through a subclass. */
    static void resolve(Class<?> owner, int id) {
        if (RESOLVED.get(id) == owner) {
            return;
        }
        RESOLVED.put(id, owner);
        String name = Probe.nameOf(id);
        try {
            Field field = find(owner, name.substring(name.lastIndexOf('.') + 1));
            if (field == null) {
                Probe.changesWhenUsed(id);
                return;
            }
            Probe.inherit(id, idOf(field));
            // A class without a static initializer starts with default values.
            if (KNOWN.add(field)) {
                ROOTS.put(field, new Root(field));
            }
            Root root = ROOTS.get(field);
            if (root != null) {
                root.names.add(id);
            }
        } catch (LinkageError | RuntimeException fieldTypeIsMissing) {
            Probe.changesWhenUsed(id);
        }
    }

    /** Called with each object that a test framework stores or hands out under a key. */
    public static void kept(Object value, Object key) {
        // JUnit keeps its own settings in the same store, and every test reads them.
        if (value == null || value.getClass().getName().startsWith("org.junit.")) {
            return;
        }
        // A string or a boxed value may be the same object under unrelated keys.
        int keyHash = key instanceof String ? key.hashCode() : key instanceof Class ? System.identityHashCode(key) : 0;
        long identity = ((long) keyHash << 32) + System.identityHashCode(value);
        Kept kept = KEPT.computeIfAbsent(identity, unused -> new Kept(value));
        int now = period;
        if (kept.lastPeriod < now) {
            Probe.hit(periodId(kept.lastPeriod));
            kept.lastPeriod = now;
        }
    }

    static void begin() {
        properties = currentProperties();
    }

    /** Notes what the period has changed, and gives the number of its name. */
    static int endPeriod() {
        int id = periodId(period);
        List<Root> unused = new ArrayList<>();
        boolean hasChanged = false;
        for (Root root : ROOTS.values()) {
            if (root.isUsed()) {
                hasChanged |= root.update(id);
            } else if (root.digest != Digest.UNKNOWN) {
                unused.add(root);
            }
        }
        // Another field may lead to the same objects.
        if (hasChanged) {
            unused.forEach(root -> root.update(id));
        }
        Map<Object, Object> now = currentProperties();
        Set<Object> keys = new HashSet<>(now.keySet());
        keys.addAll(properties.keySet());
        for (Object key : keys) {
            if (now.get(key) != properties.get(key)) {
                Probe.inherit(Probe.idOf(PROPERTY + key), id);
                Probe.inherit(Probe.idOf(PROPERTY), id);
            }
        }
        properties = now;
        KEPT.values().removeIf(kept -> kept.value.get() == null);
        period++;
        return id;
    }

    private static Map<Object, Object> currentProperties() {
        return new HashMap<>((Properties) JdkProbe.systemProperties().clone());
    }

    private static int periodId(int number) {
        return Probe.idOf("#period " + number);
    }

    private static int idOf(Field field) {
        return Probe.idOf("#" + Agent.nameOf(field.getDeclaringClass()) + "." + field.getName());
    }

    private static Field find(Class<?> type, String name) {
        if (type == null) {
            return null;
        }
        for (Field field : type.getDeclaredFields()) {
            if (field.getName().equals(name)) {
                return field;
            }
        }
        for (Class<?> each : type.getInterfaces()) {
            Field field = find(each, name);
            if (field != null) {
                return field;
            }
        }
        return find(type.getSuperclass(), name);
    }

    /** A static field, with the digest of its content at the end of the last period. */
    private static final class Root {

        private final Field field;
        /** The scope that gets the periods which change it. */
        private final int scope;
        /** The names by which code has used it. */
        private final Collection<Integer> names = ConcurrentHashMap.newKeySet();
        private volatile Digest digest;

        Root(Field field) {
            this.field = field;
            // Code gets at an enum's constants in many ways, so they count as part of their class.
            scope = field.isEnumConstant() ? Probe.idOf(Agent.nameOf(field.getDeclaringClass())) : idOf(field);
            names.add(idOf(field));
            Class<?> type = field.getType();
            digest = StateWalk.digestOf(type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0) : null, false);
        }

        boolean isUsed() {
            return field.isEnumConstant() || names.stream().anyMatch(Probe::isSeen);
        }

        Digest read() {
            try {
                return StateWalk.digestOf(Agent.opened(field).get(null), field.isEnumConstant());
            } catch (IllegalAccessException | LinkageError | RuntimeException initializerFailed) {
                return Digest.UNKNOWN;
            }
        }

        boolean update(int periodId) {
            Digest before = digest;
            digest = read();
            boolean hasChanged = !digest.isSameAs(before);
            if (hasChanged) {
                Probe.inherit(scope, periodId);
            }
            return hasChanged;
        }
    }

    private static final class Kept {

        private final WeakReference<Object> value;
        private volatile int lastPeriod = period;

        Kept(Object value) {
            this.value = new WeakReference<>(value);
        }
    }
}
