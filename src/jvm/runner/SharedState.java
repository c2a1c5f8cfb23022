package javalspmcp;

import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javalspmcp.StaticField.Segment;

/**
 * Follows the state that one test class leaves for the next. A period is the time between two reports to the daemon,
 * usually the run of one class. When a period has changed some state, every later class that uses this state inherits
 * all that the period ran. There are three kinds of state:
 *
 * <ul>
 *   <li>All that the project's static fields lead to. Its digest is compared after each segment of a period, which is
 *       one test or a few, so only the segments that changed it are inherited.
 *   <li>System properties, which are compared at the end of each period.
 *   <li>Objects that a test framework keeps, such as a Spring context. Every use counts as a change.
 * </ul>
 */
public final class SharedState {

    /** The start of a system property's name in a trace. By itself it stands for all of them. */
    static final String PROPERTY = "#property ";

    /** So many values may be looked at for each test, which takes well under a millisecond. */
    private static final int WORK_PER_TEST = 2000;

    /** The fields that may yet change. */
    private static final Map<Field, StaticField> FIELDS = new ConcurrentHashMap<>();
    private static final Set<Field> KNOWN = ConcurrentHashMap.newKeySet();
    /** By the number of a field's name: the class through which it was last looked up. */
    private static final Map<Integer, Class<?>> RESOLVED = new ConcurrentHashMap<>();
    private static final Map<Long, Kept> KEPT = new ConcurrentHashMap<>();
    private static Map<Object, Object> properties = new HashMap<>();
    private static volatile int period;
    private static int segments;
    private static long workDone;
    private static Thread testThread;
    private static boolean isParallel;

    private SharedState() {}

    /** Called at the end of a static initializer. What the fields hold now is accounted for by the class's scope. */
    public static void initialized(Class<?> type) {
        try {
            for (Field field : type.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()) && !field.getName().equals("$jacocoData")) {
                    KNOWN.add(field);
                    StaticField state = new StaticField(field);
                    if (state.start()) {
                        FIELDS.put(field, state);
                    } else {
                        FIELDS.remove(field);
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
            Probe.inherit(id, StaticField.idOf(field));
            // A class without a static initializer starts with default values.
            if (KNOWN.add(field)) {
                FIELDS.put(field, new StaticField(field));
            }
            StaticField state = FIELDS.get(field);
            if (state != null) {
                state.addName(id);
            }
        } catch (LinkageError | RuntimeException fieldTypeIsMissing) {
            Probe.changesWhenUsed(id);
        }
    }

    /** Called with each object that a test framework stores or hands out under a key. */
    public static void kept(Object value, Object key) {
        // JUnit keeps its own settings in the same store, and a note that some test has failed. Every test reads them.
        if (value == null || value.getClass().getName().startsWith("org.junit.") || "child.failed".equals(key)) {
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

    /** Called after each test. The more there is to look at, the more tests go into one segment. */
    static void afterTest() {
        if (Agent.isRecording()) {
            synchronized (SharedState.class) {
                isParallel |= testThread != null && testThread != Thread.currentThread();
                testThread = Thread.currentThread();
                workDone = Math.max(0, workDone - WORK_PER_TEST);
                if (workDone == 0 && !isParallel) {
                    endSegment();
                }
            }
        }
    }

    private static void endSegment() {
        long visited = StateWalk.visited();
        BitSet used = Probe.endSegment();
        Segment segment = new Segment("#segment " + segments++, used);
        List<StaticField> unused = new ArrayList<>();
        boolean hasChanged = false;
        for (StaticField state : FIELDS.values()) {
            if (state.isUsedIn(segment)) {
                hasChanged |= state.look(segment);
            } else if (state.isReadable()) {
                unused.add(state);
            }
        }
        // Another field may lead to the same objects.
        if (hasChanged) {
            unused.forEach(state -> state.look(segment));
        }
        workDone = StateWalk.visited() - visited + FIELDS.size() + used.length() / 100;
    }

    /** Notes what the period has changed, and gives the number of its name. */
    static synchronized int endPeriod() {
        int id = periodId(period);
        endSegment();
        // A test that runs beside others may compute a value in one segment and store it in the next.
        FIELDS.values().forEach(state -> state.endPeriod(id, !isParallel));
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
        workDone = 0;
        return id;
    }

    private static Map<Object, Object> currentProperties() {
        return new HashMap<>((Properties) System.getProperties().clone());
    }

    private static int periodId(int number) {
        return Probe.idOf("#period " + number);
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

    private static final class Kept {

        private final WeakReference<Object> value;
        private volatile int lastPeriod = period;

        Kept(Object value) {
            this.value = new WeakReference<>(value);
        }
    }
}
