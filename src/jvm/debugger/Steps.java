package javalspmcp;

import com.sun.jdi.IncompatibleThreadStateException;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.event.StepEvent;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.EventRequestManager;
import com.sun.jdi.request.StepRequest;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Steps that go on until they reach the project's code. */
final class Steps {

    private final EventRequestManager manager;
    private final Project project;

    /** The JVM takes only what to pass over, so this grows with each library that a step lands in. */
    private final Set<String> foreign = new LinkedHashSet<>();

    Steps(VirtualMachine vm, Project project) {
        manager = vm.eventRequestManager();
        this.project = project;
        List.of("java.", "jdk.", "sun.", "javalspmcp.").forEach(this::passOver);
    }

    void begin(ThreadReference thread, int depth, boolean keepsToProject) {
        StepRequest request = create(thread, depth, keepsToProject);
        if (keepsToProject && depth == StepRequest.STEP_INTO) {
            foreign.forEach(request::addClassExclusionFilter);
        }
        request.enable();
    }

    /** Out of our runner, to the place of a planted breakpoint. */
    void leave(ThreadReference thread, String id, String threw) {
        StepRequest request = create(thread, StepRequest.STEP_OUT, false);
        request.putProperty("id", id);
        request.putProperty("threw", threw);
        request.enable();
    }

    /** A thread can have only one. */
    private StepRequest create(ThreadReference thread, int depth, boolean keepsToProject) {
        delete(each -> each.thread().equals(thread));
        StepRequest request = manager.createStepRequest(thread, StepRequest.STEP_LINE, depth);
        request.putProperty("keepsToProject", keepsToProject);
        request.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
        return request;
    }

    /** The caller's step, which another stop has overtaken. */
    void cancel() {
        delete(each -> each.getProperty("id") == null);
    }

    private void delete(Predicate<StepRequest> isMeant) {
        manager.deleteEventRequests(manager.stepRequests().stream().filter(isMeant).toList());
    }

    /** If the step has not arrived, it goes on. With none of the project's code left on the stack, the thread runs. */
    boolean hasArrived(StepEvent event) throws IncompatibleThreadStateException {
        if (event.request() == null || !manager.stepRequests().contains(event.request())) {
            return false;
        }
        manager.deleteEventRequest(event.request());
        if (!((Boolean) event.request().getProperty("keepsToProject")) || project.owns(event.location())) {
            return true;
        }
        if (
            event
                .thread()
                .frames()
                .stream()
                .anyMatch(frame -> project.owns(frame.location()))
        ) {
            passOver(event.location().declaringType().name().replaceFirst("[^.]*$", ""));
            begin(event.thread(), StepRequest.STEP_INTO, true);
        }
        return false;
    }

    private void passOver(String prefix) {
        if (!project.hasClassIn(prefix)) {
            foreign.add(prefix + "*");
        }
    }
}
