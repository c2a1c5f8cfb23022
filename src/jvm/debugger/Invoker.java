package javalspmcp;

import com.sun.jdi.ArrayReference;
import com.sun.jdi.ArrayType;
import com.sun.jdi.CharValue;
import com.sun.jdi.ClassObjectReference;
import com.sun.jdi.ClassType;
import com.sun.jdi.InvocationException;
import com.sun.jdi.Method;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.StringReference;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.Value;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.VoidValue;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.ExceptionRequest;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.zip.ZipFile;

/** Runs code in the debugged JVM, on one thread while the others stay as they are. */
final class Invoker {

    private static final int SECONDS = 5;
    private static final int ROOM = 200;
    private static final int ALONE = ClassType.INVOKE_SINGLE_THREADED;

    /** The classes of our runner that show values, each after those that it uses. */
    private static final List<String> SHOWING = List.of(
        "Fields",
        "JdkObjects$Content",
        "JdkObjects",
        "Values$Part",
        "Values"
    );

    private final VirtualMachine vm;
    private final File runner;
    private final Set<ThreadReference> calling = ConcurrentHashMap.newKeySet();
    private final List<ObjectReference> pinned = new ArrayList<>();
    private volatile CompletableFuture<Object> woken;
    private ThreadReference thread;
    private ClassType values;

    Invoker(VirtualMachine vm, File runner) {
        this.vm = vm;
        this.runner = runner;
    }

    /** Only a thread that an event has suspended can run a call. */
    void use(ThreadReference stopped) {
        thread = stopped;
        Threads.remember(stopped);
    }

    /** Call this before the JVM continues. It lets the objects that we pinned be collected again. */
    void release() {
        thread = null;
        pinned.forEach(ObjectReference::enableCollection);
        pinned.clear();
    }

    boolean isCalling(ThreadReference candidate) {
        return calling.contains(candidate);
    }

    /** Whether these are the events that {@link #borrow} waits for. */
    boolean claims(EventSet set) {
        return (
            set.stream().anyMatch(event -> event.request() != null && event.request().getProperty("borrows") != null) &&
            woken.complete(set)
        );
    }

    /**
     * Finds a thread to run a call on after a pause, when no thread has had an event. Interrupting the finalizer thread
     * causes an exception event in it, and the finalizer ignores the exception.
     */
    private ThreadReference borrow() throws Exception {
        Refusal refusal = new Refusal("No thread can run code at this stop. Step, or continue to a breakpoint.");
        ThreadReference finalizer = vm
            .allThreads()
            .stream()
            .filter(each -> each.name().equals("Finalizer"))
            .findFirst()
            .orElseThrow(() -> refusal);
        ExceptionRequest request = vm.eventRequestManager().createExceptionRequest(null, true, true);
        request.addThreadFilter(finalizer);
        request.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
        request.putProperty("borrows", true);
        woken = new CompletableFuture<>();
        request.enable();
        finalizer.interrupt();
        finalizer.resume();
        try {
            woken.get(SECONDS, TimeUnit.SECONDS);
            return finalizer;
        } catch (TimeoutException isBusy) {
            finalizer.suspend();
            throw refusal;
        } finally {
            woken.cancel(false);
            vm.eventRequestManager().deleteEventRequest(request);
        }
    }

    /** Calls a method of an object, or a static method of a class. `signature` may be a prefix of the descriptor. */
    Value call(Object receiver, String name, String signature, Value... arguments) throws Exception {
        ReferenceType type = receiver instanceof ObjectReference object ? object.referenceType() : (ClassType) receiver;
        Method method = type
            .methodsByName(name)
            .stream()
            .filter(each -> each.signature().startsWith(signature))
            .findFirst()
            .orElseThrow();
        thread = thread == null ? borrow() : thread;
        ThreadReference on = thread;
        return pin(
            inTime(on, () ->
                receiver instanceof ObjectReference object
                    ? object.invokeMethod(on, method, Arrays.asList(arguments), ALONE)
                    : ((ClassType) type).invokeMethod(on, method, Arrays.asList(arguments), ALONE)
            )
        );
    }

    private Value inTime(ThreadReference on, Callable<Value> invocation) throws Exception {
        calling.add(on);
        FutureTask<Value> task = new FutureTask<>(() -> {
            try {
                return invocation.call();
            } finally {
                calling.remove(on);
            }
        });
        Thread caller = Thread.ofPlatform().daemon().start(task);
        try {
            return task.get(SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException failed) {
            throw (Exception) failed.getCause();
        } catch (TimeoutException late) {
            throw abort(on, caller);
        }
    }

    /** Ends a call that ran out of time. One that waits for a lock can end only if the other threads run meanwhile. */
    private Refusal abort(ThreadReference on, Thread caller) throws Exception {
        boolean isBlocked = on.status() == ThreadReference.THREAD_STATUS_MONITOR;
        if (values != null) {
            on.stop((ObjectReference) values.getValue(values.fieldByName("ENOUGH")));
        }
        List<ThreadReference> others = new ArrayList<>(isBlocked ? vm.allThreads() : List.of());
        others.removeIf(each -> each.equals(on) || !each.isSuspended());
        others.forEach(ThreadReference::resume);
        caller.join(SECONDS * 1000L);
        others.forEach(ThreadReference::suspend);
        if (caller.isAlive()) {
            Debugger.send("failed", new Json().with("error", "a call in the JVM could not be ended"));
        }
        String cause = isBlocked ? " It waited for a lock, so the other threads had to run on meanwhile." : "";
        return new Refusal("It was ended after " + SECONDS + " s." + cause);
    }

    <T extends Value> T pin(T value) {
        if (value instanceof ObjectReference object) {
            object.disableCollection();
            pinned.add(object);
        }
        return value;
    }

    private ClassType typeNamed(String name) {
        return (ClassType) vm.classesByName(name).get(0);
    }

    /** Initializes the class. A null loader is the JDK's. */
    private ReferenceType load(String name, Value loader) throws Exception {
        Value[] arguments = { pin(vm.mirrorOf(name)), vm.mirrorOf(true), loader };
        Value found = call(typeNamed("java.lang.Class"), "forName", "(Ljava/lang/String;Z", arguments);
        return ((ClassObjectReference) found).reflectedType();
    }

    ReferenceType define(String name, byte[] bytes, ObjectReference loader) throws Exception {
        List<Value> content = new ArrayList<>();
        for (byte each : bytes) {
            content.add(vm.mirrorOf(each));
        }
        Value[] arguments = {
            pin(vm.mirrorOf(name)),
            arrayOf("byte[]", content),
            vm.mirrorOf(0),
            vm.mirrorOf(bytes.length),
        };
        ObjectReference defined = (ObjectReference) call(loader, "defineClass", "(Ljava/lang/String;[BII)", arguments);
        // JDI checks a call's arguments against the types that the loader has loaded, so this has it load them.
        call(defined, "getDeclaredMethods", "()");
        return load(name, loader);
    }

    private ArrayReference arrayOf(String type, List<? extends Value> content) throws Exception {
        ArrayReference array = pin(((ArrayType) vm.classesByName(type).get(0)).newInstance(content.size()));
        array.setValues(content);
        return array;
    }

    ClassType values() throws Exception {
        if (values == null) {
            String name = "javalspmcp.Values";
            Value loader = call(typeNamed("java.lang.ClassLoader"), "getSystemClassLoader", "()");
            try {
                values = (ClassType) load(name, loader);
            } catch (InvocationException isNotOurChild) {
                for (String each : SHOWING) {
                    define("javalspmcp." + each, bytesOf(each), (ObjectReference) loader);
                }
                values = (ClassType) load(name, loader);
            }
        }
        return values;
    }

    /** A class of our runner. */
    byte[] bytesOf(String name) throws Exception {
        try (ZipFile jar = new ZipFile(runner)) {
            return jar.getInputStream(jar.getEntry("javalspmcp/" + name + ".class")).readAllBytes();
        }
    }

    String show(Value value) throws Exception {
        return show(Collections.singletonList(value), ROOM).get(0);
    }

    /** Where the JVM cannot run code, as with a full stack, an object is given by its class alone. */
    List<String> show(List<Value> all, int room) throws Exception {
        List<Value> objects = all.stream().filter(ObjectReference.class::isInstance).toList();
        Iterator<String> texts = objects
            .stream()
            .map(each -> "<" + each.type().name() + ">")
            .iterator();
        try {
            if (!objects.isEmpty()) {
                Value[] arguments = { arrayOf("java.lang.Object[]", objects), vm.mirrorOf(room) };
                texts = List.of(
                    ((StringReference) call(values(), "showAll", "(", arguments)).value().split("\n", -1)
                ).iterator();
            }
        } catch (InvocationException | Refusal cannotRun) {
            Debugger.send(
                "notice",
                new Json().with("text", "Some values could not be read. " + cannotRun.getMessage())
            );
        }
        List<String> shown = new ArrayList<>();
        for (Value each : all) {
            shown.add(
                each instanceof ObjectReference
                    ? texts.next()
                    : each instanceof CharValue letter
                      ? textOf(letter.value())
                      : each instanceof VoidValue
                        ? "void"
                        : String.valueOf(each)
            );
        }
        return shown;
    }

    private static String textOf(char letter) {
        return Character.isISOControl(letter) ? "'\\u%04x'".formatted((int) letter) : "'" + letter + "'";
    }

    /** Hands the frames of a throw to our runner, which reports them if the exception fails a test or a program. */
    void leave(ObjectReference exception, String frames) throws Exception {
        try {
            call(load("javalspmcp.Snapshots", null), "put", "(", exception, pin(vm.mirrorOf(frames)));
        } catch (InvocationException stackOrHeapIsFull) {
            return;
        }
    }
}
