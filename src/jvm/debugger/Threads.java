package javalspmcp;

import com.sun.jdi.AbsentInformationException;
import com.sun.jdi.Field;
import com.sun.jdi.IncompatibleThreadStateException;
import com.sun.jdi.Location;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VirtualMachine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The threads of a suspended JVM, and which waits for which. */
final class Threads {

    private static final int MOST_FRAMES = 400;
    private static final List<String> STATES = List.of(
        "UNKNOWN",
        "TERMINATED",
        "RUNNABLE",
        "SLEEPING",
        "BLOCKED",
        "WAITING",
        "NEW"
    );

    /** The JVM lists no virtual threads, so those that have had an event are kept here. */
    private static final Map<Long, ThreadReference> SEEN = new HashMap<>();

    private final VirtualMachine vm;

    Threads(VirtualMachine vm) {
        this.vm = vm;
    }

    static void remember(ThreadReference thread) {
        SEEN.clear();
        SEEN.put(thread.uniqueID(), thread);
    }

    static boolean isLifeline(ThreadReference thread) {
        return (
            thread.name().equals("lifeline") && thread.threadGroup() != null && thread.threadGroup().parent() == null
        );
    }

    ThreadReference byId(Request request) {
        long id = Long.parseLong(request.one("thread"));
        return suspended()
            .stream()
            .filter(each -> each.uniqueID() == id)
            .findFirst()
            .orElseThrow(() -> new Refusal("That thread is not suspended."));
    }

    List<Json> all() throws IncompatibleThreadStateException {
        List<Json> all = new ArrayList<>();
        for (ThreadReference thread : suspended()) {
            ObjectReference lock = lockOf(thread);
            ThreadReference owner = ownerOf(thread);
            Json json = new Json().with("id", thread.uniqueID()).with("name", thread.name());
            json.with("state", STATES.get(thread.status() + 1)).with("isDeadlocked", isDeadlocked(thread));
            json.with("lock", lock == null ? null : lock.referenceType().name() + "#" + lock.uniqueID());
            all.add(json.with("owner", owner == null ? null : owner.name()).with("frames", framesOf(thread)));
        }
        return all;
    }

    Object hasDeadlock() throws IncompatibleThreadStateException {
        for (ThreadReference thread : suspended()) {
            if (isDeadlocked(thread)) {
                return true;
            }
        }
        return false;
    }

    static List<Json> framesOf(ThreadReference thread) throws IncompatibleThreadStateException {
        return thread
            .frames(0, Math.min(thread.frameCount(), MOST_FRAMES))
            .stream()
            .map(frame -> describe(frame.location()))
            .toList();
    }

    static Json describe(Location location) {
        Json json = new Json().with("type", location.declaringType().name()).with("method", location.method().name());
        try {
            return json.with("line", location.lineNumber()).with("file", location.sourceName());
        } catch (AbsentInformationException hasNoFile) {
            return json;
        }
    }

    private List<ThreadReference> suspended() {
        List<ThreadReference> all = new ArrayList<>(vm.allThreads());
        SEEN.values()
            .stream()
            .filter(each -> !all.contains(each) && !each.isCollected())
            .forEach(all::add);
        all.removeIf(
            each -> !each.isSuspended() || isLifeline(each) || each.status() == ThreadReference.THREAD_STATUS_ZOMBIE
        );
        return all;
    }

    /**
     * Whether the thread is in a cycle of threads that wait for each other. A wait with a time limit does not count.
     */
    private static boolean isDeadlocked(ThreadReference start) throws IncompatibleThreadStateException {
        Set<ThreadReference> met = new HashSet<>();
        ThreadReference thread = start;
        while (thread != null && met.add(thread)) {
            ThreadReference owner = ownerOf(thread);
            boolean isTimed =
                owner != null && thread.frames(0, 2).get(1).location().method().name().equals("parkNanos");
            thread = isTimed ? null : owner;
        }
        return start.equals(thread);
    }

    private static ObjectReference lockOf(ThreadReference thread) throws IncompatibleThreadStateException {
        boolean isBlocked = thread.status() == ThreadReference.THREAD_STATUS_MONITOR;
        return isBlocked ? thread.currentContendedMonitor() : fieldOf(thread, "parkBlocker");
    }

    private static ThreadReference ownerOf(ThreadReference thread) throws IncompatibleThreadStateException {
        ObjectReference lock = lockOf(thread);
        if (lock == null) {
            return null;
        }
        boolean isMonitor = thread.status() == ThreadReference.THREAD_STATUS_MONITOR;
        return isMonitor ? lock.owningThread() : (ThreadReference) fieldOf(lock, "exclusiveOwnerThread");
    }

    private static ObjectReference fieldOf(ObjectReference object, String name) {
        Field field = object.referenceType().fieldByName(name);
        return field == null ? null : (ObjectReference) object.getValue(field);
    }
}
