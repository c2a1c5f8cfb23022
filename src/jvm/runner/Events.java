package javalspmcp;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** The way to the daemon: a file with a line of JSON for each event, since tests may print anything. */
final class Events {

    private static OutputStream file;

    private Events() {}

    static void open(String path) throws IOException {
        file = new FileOutputStream(path, true);
    }

    static synchronized void send(String kind, Json fields) {
        try {
            file.write((Json.of(fields.with("kind", kind)) + "\n").getBytes(StandardCharsets.US_ASCII));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
