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

    /** What the daemon asked for, or null for a request that is not a breakpoint's or has been removed. */
    synchronized Request wishOf(EventRequest request) {
        Request wish = request == null ? null : (Request) request.getProperty("wish");
        return wish != null && requests.containsKey(wish.one("id")) ? wish : null;
    }

    synchronized Object add(Request wish) {
        requests.put(wish.one("id"), new ArrayList<>());
        if (wish.all("class").isEmpty()) {
            enable(wish, manager.createExceptionRequest(null, true, true));
        }
        for (String name : wish.all("class")) {
            ClassPrepareRequest request = manager.createClassPrepareRequest();
            request.addClassFilter(name);
            enable(wish, request);
            vm.classesByName(name)
                .stream()
                .filter(ReferenceType::isPrepared)
                .forEach(type -> set(wish, type));
        }
        return true;
    }

    synchronized Object remove(String id) {
        manager.deleteEventRequests(requests.getOrDefault(id, List.of()));
        return requests.remove(id) != null;
    }

    synchronized void set(Request wish, ReferenceType type) {
        if (wish == null || !done.add(List.of(wish.one("id"), type))) {
            return;
        }
        switch (wish.one("on")) {
            case "exception" -> enable(wish, manager.createExceptionRequest(type, true, true));
            case "field" -> {
                Field field = type.fieldByName(wish.one("name"));
                if (field != null && wish.all("access").contains("read")) {
                    enable(wish, manager.createAccessWatchpointRequest(field));
                }
                if (field != null && wish.all("access").contains("write")) {
                    enable(wish, manager.createModificationWatchpointRequest(field));
                }
            }
            default -> {
                for (Method method : type.methods()) {
                    locationsIn(method, wish).forEach(each -> enable(wish, manager.createBreakpointRequest(each)));
                }
            }
        }
    }

    private static List<Location> locationsIn(Method method, Request wish) {
        if (method.isAbstract() || method.isNative() || method.isBridge()) {
            return List.of();
        }
        if (wish.one("on").equals("line")) {
            boolean isMeant = wish.all("name").stream().allMatch(method.name()::startsWith);
            return isMeant ? locationsOf(method, Integer.parseInt(wish.one("line"))) : List.of();
        }
        return method.name().equals(wish.one("name")) && isMeant(method, wish) ? List.of(method.location()) : List.of();
    }

    /** Overloads are told apart by their lines in the project, and by their parameters elsewhere. */
    private static boolean isMeant(Method method, Request wish) {
        List<Integer> lines = wish.all("line").stream().map(Integer::valueOf).toList();
        if (!lines.isEmpty()) {
            return lines.get(0) <= method.location().lineNumber() && method.location().lineNumber() <= lines.get(1);
        }
        List<String> names = method
            .argumentTypeNames()
            .stream()
            .map(name -> name.replaceFirst(".*[.$]", ""))
            .toList();
        return wish.all("parameter").equals(List.of("*")) || names.equals(wish.all("parameter"));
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

    private void enable(Request wish, EventRequest request) {
        requests.get(wish.one("id")).add(request);
        request.putProperty("wish", wish);
        request.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
        request.enable();
    }
}
