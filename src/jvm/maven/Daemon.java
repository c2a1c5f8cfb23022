package javalspmcp;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** The way to the daemon: a folder with its request, and with a file that takes a line of JSON for each event. */
final class Daemon {

    static final File FOLDER = new File(System.getProperty("javalspmcp.folder"));
    static final Request REQUEST = readRequest();

    private Daemon() {}

    private static Request readRequest() {
        try {
            return new Request(Files.readAllLines(new File(FOLDER, "request").toPath()).get(0));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    static boolean wants(String name) {
        return !REQUEST.all(name).isEmpty();
    }

    static synchronized void send(String kind, Json fields) throws IOException {
        byte[] line = (Json.of(fields.with("kind", kind)) + "\n").getBytes(StandardCharsets.US_ASCII);
        Files.write(new File(FOLDER, "events").toPath(), line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    static String reasonOf(Throwable error) {
        return error.getMessage() != null || error.getCause() == null
            ? String.valueOf(error.getMessage())
            : reasonOf(error.getCause());
    }
}
