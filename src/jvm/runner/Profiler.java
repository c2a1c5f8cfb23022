package javalspmcp;

import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.Map;

/** A flight recording of the run. It goes through reflection, since Java 8's API lacks the classes. */
final class Profiler {

    private static Object recording;

    private Profiler() {}

    /** Only the events that the request names are on. */
    static synchronized void begin(Request request) throws ReflectiveOperationException {
        if (request.all("recording").isEmpty()) {
            return;
        }
        Map<String, String> settings = new HashMap<>();
        for (String pair : request.all("setting")) {
            settings.put(pair.split("=", 2)[0], pair.split("=", 2)[1]);
        }
        Class<?> type = ClassLoader.getSystemClassLoader().loadClass("jdk.jfr.Recording");
        recording = type.getConstructor(Map.class).newInstance(settings);
        type.getMethod("setDestination", Path.class).invoke(recording, Paths.get(request.one("recording")));
        type.getMethod("setDumpOnExit", boolean.class).invoke(recording, true);
        type.getMethod("start").invoke(recording);
    }

    /** Writes the file. */
    static synchronized void end() {
        try {
            if (recording != null) {
                recording.getClass().getMethod("stop").invoke(recording);
            }
        } catch (ReflectiveOperationException stoppedByTheExit) {
            return;
        } finally {
            recording = null;
        }
    }
}
