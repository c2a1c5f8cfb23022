package javalspmcp;

import com.sun.jdi.ThreadReference;
import com.sun.jdi.VMDisconnectedException;
import com.sun.jdi.Value;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.ExceptionEvent;
import com.sun.jdi.event.LocatableEvent;
import com.sun.jdi.event.ModificationWatchpointEvent;
import com.sun.jdi.event.StepEvent;
import com.sun.jdi.event.WatchpointEvent;
import com.sun.jdi.request.StepRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * Stops and resumes the JVM. One thread takes JDI's events, and hands them to the worker thread, which decides whether
 * each is a stop. An event suspends only its own thread, and a stop then suspends each thread once. That is the only
 * state in which the JVM can run a method call for us.
 */
final class Control {

    private final VirtualMachine vm;
    private final Invoker invoker;
    private final Breakpoints breakpoints;
    private final Steps steps;
    private final Throws thrown;
    private final Thread pump = new Thread(this::pump);

    /** Events of other threads that came in during a stop. */
    private final List<EventSet> waiting = new ArrayList<>();

    private boolean isHeld;

    Control(VirtualMachine vm, Invoker invoker, Breakpoints breakpoints, Steps steps, Throws thrown) {
        this.vm = vm;
        this.invoker = invoker;
        this.breakpoints = breakpoints;
        this.steps = steps;
        this.thrown = thrown;
    }

    /** Continues after a stop. The first call also starts a JVM that waits for its debugger. */
    Object resume(boolean keepsStep) {
        if (pump.getState() == Thread.State.NEW) {
            pump.start();
        }
        if (isHeld) {
            if (!keepsStep) {
                steps.cancel();
            }
            isHeld = false;
            invoker.release();
            vm.resume();
            waiting.forEach(set -> Debugger.WORKER.execute(() -> handle(set)));
            waiting.clear();
        }
        return true;
    }

    Object step(ThreadReference thread, String depth, boolean keepsToProject) {
        int[] depths = { StepRequest.STEP_INTO, StepRequest.STEP_OVER, StepRequest.STEP_OUT };
        steps.cancel();
        steps.begin(thread, depths[List.of("into", "over", "out").indexOf(depth)], keepsToProject);
        return resume(true);
    }

    /** False if it had stopped already. */
    boolean pause() {
        if (isHeld) {
            return false;
        }
        isHeld = true;
        vm.suspend();
        // This thread of our runner must keep running: it ends the JVM and its children when the daemon says so.
        vm.allThreads().stream().filter(Threads::isLifeline).forEach(ThreadReference::resume);
        return true;
    }

    Object whileStill(Callable<Object> work) throws Exception {
        vm.suspend();
        try {
            return work.call();
        } finally {
            vm.resume();
        }
    }

    private void pump() {
        try {
            while (true) {
                EventSet set = vm.eventQueue().remove();
                for (Event event : set) {
                    if (event instanceof ClassPrepareEvent prepared) {
                        breakpoints.set(breakpoints.breakpointOf(event.request()), prepared.referenceType());
                    }
                }
                if (!(set.iterator().next() instanceof LocatableEvent first) || invoker.isCalling(first.thread())) {
                    set.resume();
                } else if (!invoker.claims(set)) {
                    Debugger.WORKER.execute(() -> handle(set));
                }
            }
        } catch (InterruptedException | VMDisconnectedException ended) {
            Debugger.send("gone", new Json());
        }
    }

    private void handle(EventSet set) {
        if (isHeld) {
            waiting.add(set);
            return;
        }
        ThreadReference thread = ((LocatableEvent) set.iterator().next()).thread();
        try {
            invoker.use(thread);
            Json stop = stopFor(set);
            if (stop == null) {
                invoker.release();
            } else {
                pause();
                Debugger.send("stopped", stop.with("thread", thread.uniqueID()).with("name", thread.name()));
            }
            set.resume();
        } catch (VMDisconnectedException ended) {
            return;
        } catch (Exception | InternalError error) {
            Debugger.send("failed", new Json().with("error", error.toString()));
        }
    }

    /** Describes the stop that these events cause. Null if the thread is to continue. */
    private Json stopFor(EventSet set) throws Exception {
        Json stop = new Json();
        List<Object> ids = new ArrayList<>();
        List<Request> onException = new ArrayList<>();
        for (Event event : set) {
            Request breakpoint = breakpoints.breakpointOf(event.request());
            if (event instanceof StepEvent step && steps.hasArrived(step)) {
                Object planted = step.request().getProperty("id");
                if (planted == null) {
                    stop.with("isStep", true);
                } else {
                    ids.add(planted);
                    stop.with("threw", step.request().getProperty("threw"));
                }
            } else if (breakpoint != null && event instanceof ExceptionEvent) {
                onException.add(breakpoint);
            } else if (breakpoint != null && breakpoint.one("id").equals("planted")) {
                // A condition that was compiled into the code holds. The stop is where that code called us.
                ThreadReference thread = ((LocatableEvent) event).thread();
                List<Value> arguments = thread.frame(0).getArgumentValues();
                String threw = arguments.get(1) == null ? null : invoker.show(arguments.get(1));
                steps.leave(thread, "planted" + arguments.get(0), threw);
            } else if (breakpoint != null) {
                ids.add(breakpoint.one("id"));
            }
            if (breakpoint != null && event instanceof WatchpointEvent watched) {
                stop.with("value", invoker.show(watched.valueCurrent()));
                if (event instanceof ModificationWatchpointEvent write) {
                    stop.with("newValue", invoker.show(write.valueToBe()));
                }
            }
        }
        if (!onException.isEmpty()) {
            ids.addAll(thrown.note((ExceptionEvent) set.iterator().next(), onException, stop));
        }
        for (Request breakpoint : thrown.takeSatisfied()) {
            breakpoints.remove(breakpoint.one("id"));
        }
        return ids.isEmpty() && !stop.has("isStep") ? null : stop.with("ids", ids);
    }
}
