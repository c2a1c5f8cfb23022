package javalspmcp;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Keeps javac warm, and answers each line of its input with a line of JSON. It runs on any JDK from 8 on.
 * src/compile/server.ts is the other side, and describes the protocol.
 */
public final class CompileServer {

    /** Tells an answer from what the JVM itself prints. */
    private static final String MARK = "answer:";

    private static final long STACK_BYTES = 16L << 20;

    private CompileServer() {}

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
        PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true);
        // Processors may print or read anything, and must not disturb the protocol.
        System.setOut(System.err);
        System.setIn(new ByteArrayInputStream(new byte[0]));
        // This thread only reads, so that the end of the daemon ends even a compile that hangs.
        ExecutorService worker = Executors.newSingleThreadExecutor(work ->
            new Thread(null, work, "javac", STACK_BYTES)
        );
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            Request request = new Request(line);
            worker.execute(() -> out.println("\n" + MARK + Json.of(answer(request))));
        }
        Runtime.getRuntime().halt(0);
    }

    private static Object answer(Request request) {
        try {
            switch (request.one("do")) {
                case "compile":
                    return new Compilation(request).run();
                case "sites":
                    return new Compilation(request).sites();
                case "shrink":
                    System.gc();
                    return new Json();
                default:
                    // JavaModules needs Java 9, and is not compiled on Java 8, so it is loaded by name.
                    Class<?> modules = Class.forName("javalspmcp.JavaModules");
                    return ((Callable<?>) modules.getDeclaredConstructor(Request.class).newInstance(request)).call();
            }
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
