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

    /** The packages to step over. JDI takes only exclusions, so this grows with each library that a step lands in. */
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

    /** Steps out of our runner, to the place in the project's code where a compiled-in condition held. */
    void leave(ThreadReference thread, String id, String threw) {
        StepRequest request = create(thread, StepRequest.STEP_OUT, false);
        request.addClassExclusionFilter("javalspmcp.*");
        request.putProperty("id", id);
        request.putProperty("threw", threw);
        request.enable();
    }

    /** Replaces the thread's step request, since a thread can have only one. */
    private StepRequest create(ThreadReference thread, int depth, boolean keepsToProject) {
        delete(each -> each.thread().equals(thread));
        StepRequest request = manager.createStepRequest(thread, StepRequest.STEP_LINE, depth);
        request.putProperty("keepsToProject", keepsToProject);
        request.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
        return request;
    }

    /** Cancels the caller's step, when another stop has come first. */
    void cancel() {
        delete(each -> each.getProperty("id") == null);
    }

    private void delete(Predicate<StepRequest> isMeant) {
        manager.deleteEventRequests(manager.stepRequests().stream().filter(isMeant).toList());
    }

    /**
     * Whether a step has reached its goal. If not, another step is begun, unless none of the project's code is left on
     * the stack; then the thread simply runs.
     */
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
