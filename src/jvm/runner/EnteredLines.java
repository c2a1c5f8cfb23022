package javalspmcp;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * An agent that runs after JaCoCo's. JaCoCo notes code after it has run, and so misses a line whose call throws, with
 * the lines before it. This one notes each piece of a line as it is entered. At the end it appends a row for each line
 * to a file: the method and the line's number, a digit for each of its pieces, and one for each piece it branches to.
 */
public final class EnteredLines implements ClassFileTransformer {

    private static final boolean[] ENTERED = new boolean[1 << 22];
    private static final AtomicInteger PIECES = new AtomicInteger();
    private static final List<Line> LINES = new ArrayList<>();

    private final Set<String> wanted;
    private final BiFunction<String, byte[], byte[]> rewriter;

    private EnteredLines(Request options) throws IOException, ReflectiveOperationException {
        wanted = new HashSet<>(Files.readAllLines(options.files("own").get(0).toPath()));
        rewriter = Agent.rewriter(options, "javalspmcp.LineProbes");
    }

    static void begin(Request options, Instrumentation instrumentation) throws Exception {
        instrumentation.addTransformer(new EnteredLines(options), false);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> save(options.files("entered").get(0).toPath())));
    }

    public static int newPiece() {
        return PIECES.getAndIncrement();
    }

    public static void enter(int piece) {
        ENTERED[piece % ENTERED.length] = true;
    }

    public static synchronized void addLine(String name, List<Integer> pieces, List<Integer> targets) {
        LINES.add(new Line(name, pieces, targets));
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (!wanted.contains(name)) {
            return null;
        }
        try {
            // A class whose loader hides the probes must stay as it is.
            Class.forName(EnteredLines.class.getName(), false, loader);
            return rewriter.apply(name, bytes);
        } catch (ClassNotFoundException isHidden) {
            return null;
        }
    }

    private static synchronized void save(Path file) {
        List<String> rows = LINES.stream()
            .map(line -> line.name + "\t" + digits(line.pieces) + "\t" + digits(line.targets))
            .collect(Collectors.toList());
        try {
            Files.write(file, rows, StandardOpenOption.APPEND);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static String digits(List<Integer> pieces) {
        return pieces.stream().map(piece -> ENTERED[piece % ENTERED.length] ? "1" : "0").collect(Collectors.joining());
    }

    private static final class Line {

        private final String name;
        private final List<Integer> pieces;
        private final List<Integer> targets;

        Line(String name, List<Integer> pieces, List<Integer> targets) {
            this.name = name;
            this.pieces = pieces;
            this.targets = targets;
        }
    }
}
