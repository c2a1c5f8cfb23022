package javalspmcp;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * The loop of a JVM that stays warm: it answers each line of its input with a line of JSON, and ends when its input
 * does. src/compile/resident.ts is the other side, and describes the protocol.
 */
interface Resident {
    /** Tells an answer from what the JVM itself prints. */
    String MARK = "answer:";

    long STACK_BYTES = 16L << 20;

    Object answer(Request request) throws Exception;

    static void serve(Resident resident) throws IOException {
        FileInputStream input = new FileInputStream(FileDescriptor.in);
        BufferedReader in = new BufferedReader(new InputStreamReader(input, StandardCharsets.US_ASCII));
        PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true);
        // Processors and plugins may print or read anything, and must not disturb the protocol.
        System.setOut(System.err);
        System.setIn(new ByteArrayInputStream(new byte[0]));
        // This thread only reads, so that the end of the daemon ends even a compile that hangs.
        ExecutorService worker = Executors.newSingleThreadExecutor(work ->
            new Thread(null, work, "compiler", STACK_BYTES)
        );
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            Request request = new Request(line);
            worker.execute(() -> out.println("\n" + MARK + Json.of(answerOrCrash(resident, request))));
        }
        Runtime.getRuntime().halt(0);
    }

    static Object answerOrCrash(Resident resident, Request request) {
        try {
            return resident.answer(request);
        } catch (Throwable error) {
            Throwable cause = error;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            error.printStackTrace();
            return new Json().with("crash", cause.toString());
        }
    }
}
