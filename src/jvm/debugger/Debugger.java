package javalspmcp;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.ListeningConnector;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Debugs one JVM through JDI. It answers each line of its input with a line of JSON, and writes events, such as stops,
 * in between. When it ends, the JVM drops its breakpoints and runs on. src/run/jvm/debugger.ts is the other side, and
 * describes the protocol.
 */
public final class Debugger {

    /** Requests and events are handled one at a time on this thread. */
    static final ExecutorService WORKER = Executors.newSingleThreadExecutor();

    private static final String LOOPBACK = "127.0.0.1";

    private final ListeningConnector listener = (ListeningConnector) connector("com.sun.jdi.SocketListen");
    private final Map<String, Connector.Argument> listening = listener.defaultArguments();
    private Control control;
    private Inspector inspector;
    private Evaluator evaluator;
    private Breakpoints breakpoints;
    private Threads threads;

    private Debugger() {}

    public static void main(String[] args) throws IOException {
        Debugger debugger = new Debugger();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            Request request = new Request(line);
            WORKER.execute(() -> send("answer", debugger.attempt(request)));
        }
        Runtime.getRuntime().halt(0);
    }

    static void send(String kind, Json fields) {
        System.out.println(Json.of(fields.with("kind", kind)));
    }

    private Json attempt(Request request) {
        try {
            return new Json().with("result", answer(request));
        } catch (Refusal refusal) {
            return new Json().with("refusal", refusal.getMessage());
        } catch (Exception | LinkageError | InternalError error) {
            return new Json().with("error", error.toString());
        }
    }

    private Object answer(Request request) throws Exception {
        return switch (request.one("do")) {
            case "lines" -> Project.linesIn(request.files("file"), null);
            case "listen" -> listen();
            case "accept" -> accept(request);
            case "attach" -> attach(request);
            case "break" -> breakpoints.add(request);
            case "clear" -> breakpoints.remove(request.one("id"));
            case "continue" -> control.resume(!request.all("keepsStep").isEmpty());
            case "step" -> control.step(threads.byId(request), request.one("depth"), request.all("anywhere").isEmpty());
            case "pause" -> control.pause();
            case "threads" -> threads.all();
            case "deadlock" -> control.whileStill(threads::hasDeadlock);
            case "frames" -> Threads.framesOf(threads.byId(request));
            case "variables" -> inspector.variables(threads.byId(request), List.of(frameOf(request))).get(0);
            case "evaluate" -> evaluator.evaluate(threads.byId(request), frameOf(request), request);
            default -> throw new IllegalArgumentException(request.one("do"));
        };
    }

    private static int frameOf(Request request) {
        return Integer.parseInt(request.one("frame"));
    }

    private static Connector connector(String name) {
        List<Connector> all = Bootstrap.virtualMachineManager().allConnectors();
        return all
            .stream()
            .filter(each -> each.name().equals(name))
            .findFirst()
            .orElseThrow();
    }

    /** Starts listening, and returns the address to which a JVM that the daemon starts must connect. */
    private String listen() throws Exception {
        listening.get("localAddress").setValue(LOOPBACK);
        listening.get("port").setValue("0");
        listening.get("timeout").setValue("60000");
        return LOOPBACK + listener.startListening(listening).replaceFirst(".*:", ":");
    }

    private Object accept(Request request) throws Exception {
        try {
            return begin(listener.accept(listening), request);
        } finally {
            listener.stopListening(listening);
        }
    }

    private Object attach(Request request) throws Exception {
        AttachingConnector connector = (AttachingConnector) connector("com.sun.jdi.SocketAttach");
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("hostname").setValue(LOOPBACK);
        arguments.get("port").setValue(request.one("port"));
        return begin(connector.attach(arguments), request);
    }

    private Object begin(VirtualMachine vm, Request request) {
        Project project = new Project(request);
        Invoker invoker = new Invoker(vm, request.files("runner").get(0));
        threads = new Threads(vm);
        inspector = new Inspector(project, invoker);
        evaluator = new Evaluator(invoker, inspector);
        breakpoints = new Breakpoints(vm);
        control = new Control(
            vm,
            invoker,
            breakpoints,
            new Steps(vm, project),
            new Throws(project, inspector, invoker)
        );
        return vm.version();
    }
}
