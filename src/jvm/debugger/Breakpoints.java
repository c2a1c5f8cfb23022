package javalspmcp;

import com.sun.jdi.AbsentInformationException;
import com.sun.jdi.Field;
import com.sun.jdi.Location;
import com.sun.jdi.Method;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.EventRequestManager;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/** Sets each breakpoint in the classes that are loaded, and in those that come later. */
final class Breakpoints {

    private final VirtualMachine vm;
    private final EventRequestManager manager;
    private final Map<String, List<EventRequest>> requests = new HashMap<>();
    private final Set<List<Object>> done = new HashSet<>();

    Breakpoints(VirtualMachine vm) {
        this.vm = vm;
        manager = vm.eventRequestManager();
    }

    /** The daemon's breakpoint behind a JDI request. Null if there is none, or it has been removed. */
    synchronized Request breakpointOf(EventRequest request) {
        Request breakpoint = request == null ? null : (Request) request.getProperty("breakpoint");
        return breakpoint != null && requests.containsKey(breakpoint.one("id")) ? breakpoint : null;
    }

    synchronized Object add(Request breakpoint) {
        requests.put(breakpoint.one("id"), new ArrayList<>());
        if (breakpoint.all("class").isEmpty()) {
            enable(breakpoint, manager.createExceptionRequest(null, true, true));
        }
        for (String name : breakpoint.all("class")) {
            ClassPrepareRequest request = manager.createClassPrepareRequest();
            request.addClassFilter(name);
            enable(breakpoint, request);
            vm.classesByName(name)
                .stream()
                .filter(ReferenceType::isPrepared)
                .forEach(type -> set(breakpoint, type));
        }
        return true;
    }

    synchronized Object remove(String id) {
        manager.deleteEventRequests(requests.getOrDefault(id, List.of()));
        return requests.remove(id) != null;
    }

    synchronized void set(Request breakpoint, ReferenceType type) {
        if (breakpoint == null || !done.add(List.of(breakpoint.one("id"), type))) {
            return;
        }
        switch (breakpoint.one("on")) {
            case "exception" -> enable(breakpoint, manager.createExceptionRequest(type, true, true));
            case "field" -> {
                Field field = type.fieldByName(breakpoint.one("name"));
                if (field != null && breakpoint.all("access").contains("read")) {
                    enable(breakpoint, manager.createAccessWatchpointRequest(field));
                }
                if (field != null && breakpoint.all("access").contains("write")) {
                    enable(breakpoint, manager.createModificationWatchpointRequest(field));
                }
            }
            default -> {
                for (Method method : type.methods()) {
                    locationsIn(method, breakpoint).forEach(each ->
                        enable(breakpoint, manager.createBreakpointRequest(each))
                    );
                }
            }
        }
    }

    private static List<Location> locationsIn(Method method, Request breakpoint) {
        if (method.isAbstract() || method.isNative() || method.isBridge() || Project.isProbe(method)) {
            return List.of();
        }
        if (breakpoint.one("on").equals("line")) {
            boolean isMeant = breakpoint.all("name").stream().allMatch(method.name()::startsWith);
            return isMeant ? locationsOf(method, Integer.parseInt(breakpoint.one("line"))) : List.of();
        }
        return method.name().equals(breakpoint.one("name")) && isMeant(method, breakpoint)
            ? List.of(method.location())
            : List.of();
    }

    /** Overloads are told apart by their lines in the project, and by their parameters elsewhere. */
    private static boolean isMeant(Method method, Request breakpoint) {
        List<Integer> lines = breakpoint.all("line").stream().map(Integer::valueOf).toList();
        if (!lines.isEmpty()) {
            return lines.get(0) <= method.location().lineNumber() && method.location().lineNumber() <= lines.get(1);
        }
        List<String> names = method
            .argumentTypeNames()
            .stream()
            .map(name -> name.replaceFirst(".*[.$]", ""))
            .toList();
        return breakpoint.all("parameter").equals(List.of("*")) || names.equals(breakpoint.all("parameter"));
    }

    /** javac marks a statement's first line again for a call whose arguments took more lines. That is no new visit. */
    private static List<Location> locationsOf(Method method, int line) {
        List<Location> found = new ArrayList<>();
        try {
            int previous = 0;
            for (Location each : method.allLineLocations()) {
                if (
                    each.lineNumber() == line &&
                    (found.isEmpty() || (previous != line && (previous < line || !isCall(each))))
                ) {
                    found.add(each);
                }
                previous = each.lineNumber();
            }
        } catch (AbsentInformationException hasNoLines) {
            return List.of();
        }
        return found;
    }

    private static boolean isCall(Location location) {
        int opcode = location.method().bytecodes()[(int) location.codeIndex()] & 0xff;
        return opcode >= Opcodes.INVOKEVIRTUAL && opcode <= Opcodes.INVOKEDYNAMIC;
    }

    private void enable(Request breakpoint, EventRequest request) {
        requests.get(breakpoint.one("id")).add(request);
        request.putProperty("breakpoint", breakpoint);
        request.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
        request.enable();
    }
}
