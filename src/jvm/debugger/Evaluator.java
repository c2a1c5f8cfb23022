package javalspmcp;

import com.sun.jdi.InvocationException;
import com.sun.jdi.LocalVariable;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.StackFrame;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.Value;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs an expression that javac has compiled in a frame's scope, with that frame's values. */
final class Evaluator {

    private static final int ROOM = 2000;

    private final Invoker invoker;
    private final Inspector inspector;
    private final Map<String, Lifted> byKey = new HashMap<>();
    private final Map<List<Object>, ReferenceType> defined = new HashMap<>();

    Evaluator(Invoker invoker, Inspector inspector) {
        this.invoker = invoker;
        this.inspector = inspector;
    }

    /**
     * Only the first request for a key carries the classes. With "assign", the result goes into that local variable.
     */
    Json evaluate(ThreadReference thread, int index, Request request) throws Exception {
        String key = request.one("key");
        if (!byKey.containsKey(key)) {
            List<byte[]> classes = request.all("class").stream().map(Base64.getDecoder()::decode).toList();
            byKey.put(key, new Lifted(classes, invoker.bytesOf("Expression")));
        }
        Lifted lifted = byKey.get(key);
        StackFrame frame = thread.frame(index);
        ObjectReference loader = frame.location().declaringType().classLoader();
        List<Value> arguments = new ArrayList<>();
        for (String name : lifted.captured) {
            arguments.add(valueOf(frame, name));
        }
        try {
            invoker.values();
            if (!defined.containsKey(List.of(key, loader))) {
                defined.put(List.of(key, loader), invoker.define(lifted.name(), lifted.bytes(), loader));
            }
            Value result = invoker.call(
                defined.get(List.of(key, loader)),
                lifted.entry,
                "(",
                arguments.toArray(new Value[0])
            );
            for (String name : request.all("assign")) {
                LocalVariable local = localOf(thread.frame(index), name);
                boolean isPrimitive = local.signature().length() == 1;
                thread.frame(index).setValue(local, isPrimitive ? fieldOf((ObjectReference) result, "value") : result);
            }
            return new Json().with("value", invoker.show(Collections.singletonList(result), ROOM).get(0));
        } catch (InvocationException thrown) {
            return new Json().with("threw", invoker.show(invoker.pin(thrown.exception())));
        }
    }

    private Value valueOf(StackFrame frame, String name) {
        ObjectReference self = frame.thisObject();
        if (name.equals("this") && self != null) {
            return self;
        }
        boolean isLocal = inspector
            .localsOf(frame)
            .stream()
            .anyMatch(each -> each.name().equals(name));
        if (!isLocal && self != null && self.referenceType().fieldByName("val$" + name) != null) {
            return fieldOf(self, "val$" + name);
        }
        return frame.getValue(localOf(frame, name));
    }

    private LocalVariable localOf(StackFrame frame, String name) {
        String reason = name + " has no value in this frame. A lambda or a local class holds only what its code uses.";
        return inspector
            .localsOf(frame)
            .stream()
            .filter(each -> each.name().equals(name))
            .findFirst()
            .orElseThrow(() -> new Refusal(reason));
    }

    private static Value fieldOf(ObjectReference object, String name) {
        return object.getValue(object.referenceType().fieldByName(name));
    }
}
