package javalspmcp;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.function.Consumer;

/**
 * The main class of a run. It may be started ahead, and waits for one request on its standard input. It lies on the
 * boot class path, so that every class loader sees the probes.
 */
public final class Runner {

    /** Given up when the heap is full, so that this can still be reported. */
    private static byte[] reserve = new byte[1 << 20];

    private Runner() {}

    /** The arguments are the file for events, and a list of classes that are worth loading ahead. */
    public static void main(String[] args) throws Throwable {
        Events.open(args[0]);
        BufferedReader control = new BufferedReader(
            new InputStreamReader(new FileInputStream(FileDescriptor.in), StandardCharsets.US_ASCII)
        );
        preload(new File(args[1]), control);
        String line = control.readLine();
        if (line == null) {
            return;
        }
        Request request = new Request(line);
        if (!Agent.begin(request.all("changed"))) {
            Events.send("stale", new Json());
            Runtime.getRuntime().halt(0);
        }
        Lifeline.hold(control);
        Events.send("began", new Json());
        System.setIn(new ByteArrayInputStream(String.join("", request.all("stdin")).getBytes(StandardCharsets.UTF_8)));
        if (request.all("main").isEmpty()) {
            test(request);
        } else {
            Launch.main(request.one("main"), request.all("arg"));
        }
    }

    /** Loads and links, which runs none of the classes' code. */
    private static void preload(File list, BufferedReader control) throws IOException {
        if (!list.isFile()) {
            return;
        }
        for (String name : Files.readAllLines(list.toPath())) {
            if (control.ready()) {
                return;
            }
            try {
                Class.forName(name, false, ClassLoader.getSystemClassLoader()).getDeclaredConstructors();
            } catch (ClassNotFoundException | LinkageError | SecurityException generatedOrOptional) {
                continue;
            }
        }
    }

    @SuppressWarnings("unchecked")
    private static void test(Request request) {
        Output.capture();
        Thread onExit = new Thread(Lifeline::reportExit);
        Runtime.getRuntime().addShutdownHook(onExit);
        try {
            Class<?> framework = ClassLoader.getSystemClassLoader().loadClass(request.one("framework"));
            ((Consumer<Selection>) framework.getConstructor().newInstance()).accept(new Selection(request));
            Events.send("done", new Json());
            Agent.saveLoaded(request.one("loaded"));
        } catch (Throwable error) {
            reserve = null;
            Events.send("fatal", new Json().with("error", Errors.describe(error)).with("output", Output.take()));
        }
        Runtime.getRuntime().removeShutdownHook(onExit);
        Lifeline.endChildren();
        System.exit(0);
    }

    static void freeReserve() {
        reserve = null;
    }
}
