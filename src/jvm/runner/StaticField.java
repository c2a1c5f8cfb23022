package javalspmcp;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One of the project's static fields. When its content changes, its scope gets the code that may have done that. */
final class StaticField {

    private static final int MOST_SEGMENTS = 8;

    private final Field field;
    private final int scope;
    /** The names by which code has used it. */
    private final Set<Integer> names = ConcurrentHashMap.newKeySet();
    /** The content at the end of the last period, and at the end of the last segment. */
    private volatile Digest before;
    private volatile Digest digest;
    /** The segments of this period that have changed the content. */
    private final List<Segment> changers = new ArrayList<>();

    StaticField(Field field) {
        this.field = field;
        // Code gets at an enum's constants in many ways, so they count as part of their class.
        scope = field.isEnumConstant() ? Probe.idOf(Agent.nameOf(field.getDeclaringClass())) : idOf(field);
        names.add(idOf(field));
        Class<?> type = field.getType();
        digest = StateWalk.digestOf(type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0) : null, false);
        before = digest;
    }

    static int idOf(Field field) {
        return Probe.idOf("#" + Agent.nameOf(field.getDeclaringClass()) + "." + field.getName());
    }

    /** Takes the content that the class's initializer has left. Gives false if that can never change. */
    boolean start() {
        digest = read();
        before = digest;
        return !Modifier.isFinal(field.getModifiers()) || !digest.isImmutable;
    }

    void addName(int id) {
        names.add(id);
    }

    boolean isUsedIn(Segment segment) {
        return field.isEnumConstant() || names.stream().anyMatch(segment.used::get);
    }

    boolean isReadable() {
        return digest != Digest.UNKNOWN;
    }

    /** Gives whether the content has changed since the last look. */
    boolean look(Segment segment) {
        Digest last = digest;
        digest = isReadable() ? read() : Digest.UNKNOWN;
        boolean hasChanged = !digest.isSameAs(last);
        if (hasChanged && changers.size() <= MOST_SEGMENTS) {
            changers.add(segment);
        }
        return hasChanged && isReadable();
    }

    /** A change that the period has undone does not count. */
    void endPeriod(int periodId, boolean trustsSegments) {
        if (!changers.isEmpty() && !digest.isSameAs(before)) {
            if (trustsSegments && changers.size() <= MOST_SEGMENTS) {
                changers.forEach(segment -> Probe.inherit(scope, segment.id()));
            } else {
                Probe.inherit(scope, periodId);
            }
        }
        before = digest;
        changers.clear();
    }

    private Digest read() {
        try {
            return StateWalk.digestOf(Agent.opened(field).get(null), field.isEnumConstant());
        } catch (IllegalAccessException | LinkageError | RuntimeException initializerFailed) {
            return Digest.UNKNOWN;
        }
    }

    /** What was used in a part of a period, which is one test or a few. */
    static final class Segment {

        private final String name;
        private final BitSet used;

        Segment(String name, BitSet used) {
            this.name = name;
            this.used = used;
        }

        /** The number of a scope that holds what was used. Most segments never need one. */
        int id() {
            int id = Probe.idOf(name);
            used.stream().forEach(member -> Probe.inherit(id, member));
            return id;
        }
    }
}
