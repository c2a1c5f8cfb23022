package javalspmcp;

import com.sun.jdi.Location;
import com.sun.jdi.StackFrame;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.event.ExceptionEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Decides which throws concern the project, and records its frames at those. */
final class Throws {

    private static final int MOST_FRAMES = 5;
    private static final int DEEPEST = 200;
    private static final int REMEMBERED = 64;

    /** Code that throws as a matter of course would crawl if each of its throws were recorded. */
    private static final int MOST_FROM_ONE_PLACE = 200;

    private final Project project;
    private final Inspector inspector;
    private final Invoker invoker;
    private final Map<Long, Location> origins = new LinkedHashMap<>();
    private final Map<Object, Integer> counts = new HashMap<>();
    private final List<Request> satisfied = new ArrayList<>();

    Throws(Project project, Inspector inspector, Invoker invoker) {
        this.project = project;
        this.inspector = inspector;
        this.invoker = invoker;
    }

    /** Records a throw. Returns the ids of the breakpoints that call for a stop, and adds the exception to `stop`. */
    List<String> note(ExceptionEvent event, List<Request> breakpoints, Json stop) throws Exception {
        ThreadReference thread = event.thread();
        List<Integer> own = ownFrames(event);
        if (own.isEmpty() || isThrownAgain(event)) {
            return List.of();
        }
        List<String> ids = new ArrayList<>();
        for (Request breakpoint : breakpoints) {
            if (!breakpoint.all("limit").isEmpty()) {
                Json json = new Json().with("exception", invoker.show(event.exception())).with("thread", thread.name());
                Debugger.send(
                    "thrown",
                    json.with("id", breakpoint.one("id")).with("frames", inspector.variables(thread, own))
                );
                if (counts.merge(breakpoint, 1, Integer::sum) == Integer.parseInt(breakpoint.one("limit"))) {
                    satisfied.add(breakpoint);
                }
            } else if (!breakpoint.all("class").isEmpty()) {
                stop.with("exception", invoker.show(event.exception()));
                ids.add(breakpoint.one("id"));
            } else if (counts.merge(thread.frame(own.get(0)).location(), 1, Integer::sum) <= MOST_FROM_ONE_PLACE) {
                invoker.leave(event.exception(), Json.of(inspector.variables(thread, own)));
            }
        }
        return ids;
    }

    /** The breakpoints that have reached their limit since the last call. */
    List<Request> takeSatisfied() {
        List<Request> taken = List.copyOf(satisfied);
        satisfied.clear();
        return taken;
    }

    /** The indexes of the project's frames. Empty if a library catches the exception before it reaches them. */
    private List<Integer> ownFrames(ExceptionEvent event) throws Exception {
        List<StackFrame> frames = event.thread().frames(0, Math.min(event.thread().frameCount(), DEEPEST));
        List<Integer> own = new ArrayList<>();
        for (int index = 0; index < frames.size() && own.size() < MOST_FRAMES; index++) {
            Location location = frames.get(index).location();
            if (project.owns(location)) {
                own.add(index);
            } else if (
                own.isEmpty() &&
                event.catchLocation() != null &&
                event.catchLocation().method().equals(location.method())
            ) {
                break;
            }
        }
        return own;
    }

    /** Whether the exception was first thrown somewhere else. Every finally block rethrows in this way. */
    private boolean isThrownAgain(ExceptionEvent event) {
        if (origins.size() > REMEMBERED) {
            origins.remove(origins.keySet().iterator().next());
        }
        Location first = origins.putIfAbsent(event.exception().uniqueID(), event.location());
        return first != null && !first.equals(event.location());
    }
}
