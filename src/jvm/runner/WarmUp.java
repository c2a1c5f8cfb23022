package javalspmcp;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.Callable;

/** What a JVM that was started ahead does until its request comes. None of the project's code runs. */
final class WarmUp {

    private WarmUp() {}

    /** The list has the classes that the last run loaded, by internal name. */
    static void until(BufferedReader control, File list) throws IOException {
        if (!list.isFile() || control.ready()) {
            return;
        }
        // Loggers keep the streams that they find.
        Output.capture();
        rehearse();
        for (String name : Files.readAllLines(list.toPath())) {
            if (control.ready()) {
                return;
            }
            try {
                if (Agent.isOwn(name)) {
                    Agent.instrumentAhead(name);
                } else {
                    // This links the class too, but does not initialize it.
                    Class.forName(
                        name.replace('/', '.'),
                        false,
                        ClassLoader.getSystemClassLoader()
                    ).getDeclaredConstructors();
                }
            } catch (ClassNotFoundException | IOException | LinkageError | RuntimeException generatedOrOptional) {
                continue;
            }
        }
    }

    private static void rehearse() {
        try {
            Class<?> rehearsal = ClassLoader.getSystemClassLoader().loadClass("javalspmcp.Rehearsal");
            ((Callable<?>) rehearsal.getConstructor().newInstance()).call();
        } catch (Exception | LinkageError notForThisFramework) {
            return;
        }
    }
}
