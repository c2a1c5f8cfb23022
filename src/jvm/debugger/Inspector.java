package javalspmcp;

import com.sun.jdi.AbsentInformationException;
import com.sun.jdi.Field;
import com.sun.jdi.LocalVariable;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.StackFrame;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the variables of frames. */
final class Inspector {

    private static final int ROOM = 200;

    private final Project project;
    private final Invoker invoker;

    Inspector(Project project, Invoker invoker) {
        this.project = project;
        this.invoker = invoker;
    }

    /**
     * All values are read before any is formatted, since formatting calls into the JVM, which invalidates its frames.
     */
    List<Json> variables(ThreadReference thread, List<Integer> indexes) throws Exception {
        List<Json> frames = new ArrayList<>();
        List<Json> variables = new ArrayList<>();
        List<Value> values = new ArrayList<>();
        for (int index : indexes) {
            StackFrame frame = thread.frame(index);
            int from = variables.size();
            List<LocalVariable> locals = localsOf(frame);
            Map<LocalVariable, Value> read = frame.getValues(locals);
            for (LocalVariable each : locals) {
                variables.add(
                    new Json().with("name", each.name()).with("kind", each.isArgument() ? "argument" : "local")
                );
                values.add(read.get(each));
            }
            fieldsOf(frame).forEach((name, value) -> {
                variables.add(new Json().with("name", name).with("kind", "field"));
                values.add(value);
            });
            Json json = Threads.describe(frame.location()).with("lacksNames", lacksNames(frame));
            json.with("self", frame.thisObject() == null ? null : frame.thisObject().uniqueID());
            json.with("isStale", project.isStale(frame.location().method()));
            frames.add(json.with("variables", List.copyOf(variables.subList(from, variables.size()))));
        }
        List<String> texts = invoker.show(values, ROOM);
        for (int index = 0; index < texts.size(); index++) {
            variables.get(index).with("value", texts.get(index));
        }
        return frames;
    }

    /** A frame's variables in the order of their declarations, without those that compilers and probes add. */
    List<LocalVariable> localsOf(StackFrame frame) {
        try {
            List<LocalVariable> all = frame.location().method().isNative() ? List.of() : frame.visibleVariables();
            return all
                .stream()
                .filter(each -> !each.name().matches(".*\\$\\d*"))
                .sorted()
                .toList();
        } catch (AbsentInformationException absent) {
            return List.of();
        }
    }

    private static boolean lacksNames(StackFrame frame) {
        try {
            frame.location().method().variables();
            return false;
        } catch (AbsentInformationException absent) {
            // A method without variables has no table either.
            return frame.thisObject() != null || !frame.location().method().argumentTypeNames().isEmpty();
        }
    }

    /**
     * The fields of `this`, the variables that a local class has captured, and the static fields that are not final.
     */
    private static Map<String, Value> fieldsOf(StackFrame frame) {
        ObjectReference self = frame.thisObject();
        ReferenceType type = frame.location().declaringType();
        List<Field> fields = new ArrayList<>(self == null ? List.of() : self.referenceType().visibleFields());
        fields.removeIf(each -> each.isStatic() || (each.isSynthetic() && !each.name().startsWith("val$")));
        fields.sort((a, b) -> Boolean.compare(b.declaringType().equals(type), a.declaringType().equals(type)));
        type.fields()
            .stream()
            .filter(each -> each.isStatic() && !each.isFinal() && !each.isSynthetic())
            .forEach(fields::add);
        Map<Field, Value> read = self == null ? type.getValues(fields) : self.getValues(fields);
        Map<String, Value> byName = new LinkedHashMap<>();
        fields.forEach(each -> byName.put(each.name().replaceFirst("^val\\$", ""), read.get(each)));
        return byName;
    }
}
