package javalspmcp;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * The main class of a run. It may be started ahead, and waits for one request on its standard input. It lies on the
 * boot class path, so that every class loader sees the probes.
 */
public final class Runner {

    /** Given up when the heap is full, so that this can still be reported. */
    private static byte[] reserve = new byte[1 << 20];

    /** Null unless the build turns assertions on or off inside the running JVM. */
    private static Boolean lateAssertions;

    private Runner() {}

    /** The arguments are the file for events, a list of classes that are worth loading ahead, and the JVM's options. */
    public static void main(String[] args) throws Throwable {
        Events.open(args[0]);
        // The options may hold the values of variables, which must not stay on the disk while this JVM waits.
        new File(args[2]).delete();
        String entries = System.clearProperty("javalspmcp.entries");
        if (entries != null) {
            // The class path was too long for the command line, and came in the manifest of a jar.
            byte[] path = Files.readAllBytes(new File(entries).toPath());
            System.setProperty("java.class.path", new String(path, StandardCharsets.UTF_8));
        }
        applyLateSettings();
        BufferedReader control = new BufferedReader(
            new InputStreamReader(new FileInputStream(FileDescriptor.in), StandardCharsets.US_ASCII)
        );
        WarmUp.until(control, new File(args[1]));
        String line = control.readLine();
        if (line == null) {
            return;
        }
        Request request = new Request(line);
        if (!Agent.begin(request.all("changed"))) {
            Events.send("stale", new Json());
            Runtime.getRuntime().halt(0);
        }
        if (!request.all("trialOf").isEmpty()) {
            System.setIn(new ByteArrayInputStream(new byte[0]));
            Trial.serve(request, control);
        }
        Sites.begin(request.all("site"));
        Lifeline.hold(control);
        // The debugger stops at a deadlock, for the caller to look at.
        if (request.all("debugged").isEmpty()) {
            ThreadReports.watch(() -> false);
        }
        Watch.begin(request.all("watch"));
        Profiler.begin(request);
        Events.send("began", new Json());
        System.setIn(new ByteArrayInputStream(String.join("", request.all("stdin")).getBytes(StandardCharsets.UTF_8)));
        if (request.all("main").isEmpty()) {
            test(request);
        } else {
            Launch.main(request.one("main"), request.all("arg"));
        }
    }

    /**
     * Surefire sets system properties and turns assertions on inside the running JVM, when the default locale and
     * charset are already fixed. Tests can tell that from options on the command line.
     */
    private static void applyLateSettings() throws IOException {
        String line = System.clearProperty("javalspmcp.late");
        if (line == null) {
            return;
        }
        Locale.getDefault();
        Charset.defaultCharset();
        Request settings = new Request(line);
        for (int index = 0; index < settings.all("name").size(); index++) {
            System.setProperty(settings.all("name").get(index), settings.all("value").get(index));
        }
        lateAssertions = settings.one("assertions").equals("true");
        applyAssertions(ClassLoader.getSystemClassLoader());
    }

    static void applyAssertions(ClassLoader loader) {
        if (lateAssertions != null) {
            loader.setDefaultAssertionStatus(lateAssertions);
        }
    }

    @SuppressWarnings("unchecked")
    static void runFrameworks(Selection selection) throws ReflectiveOperationException {
        for (String name : selection.setting("framework")) {
            ((Consumer<Selection>) selection.loader().loadClass(name).getConstructor().newInstance()).accept(selection);
        }
    }

    private static void test(Request request) {
        Output.capture();
        Thread onExit = new Thread(Lifeline::reportExit);
        Runtime.getRuntime().addShutdownHook(onExit);
        try {
            Selection selection = new Selection(request, ClassLoader.getSystemClassLoader());
            runFrameworks(selection);
            selection.reportClassesWithoutTests();
            conclude();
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

    /** Hands over what has been watched and recorded. */
    static void conclude() {
        Watch.report();
        Profiler.end();
    }

    static void freeReserve() {
        reserve = null;
    }
}
