package javalspmcp;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.pitest.bytecode.analysis.ClassTree;
import org.pitest.bytecode.analysis.MethodTree;
import org.pitest.classinfo.CachingByteArraySource;
import org.pitest.classinfo.ClassByteArraySource;
import org.pitest.classpath.ClassPath;
import org.pitest.classpath.ClassPathByteArraySource;
import org.pitest.classpath.ClassloaderByteArraySource;
import org.pitest.mutationtest.EngineArguments;
import org.pitest.mutationtest.build.MutationInterceptor;
import org.pitest.mutationtest.config.PluginServices;
import org.pitest.mutationtest.config.ReportOptions;
import org.pitest.mutationtest.config.SettingsFactory;
import org.pitest.mutationtest.engine.Mutater;
import org.pitest.mutationtest.engine.MutationDetails;

/**
 * Makes mutants with PIT's default mutators and filters, set up as its Maven plugin does. Each line of the input is a
 * request for the classes of one source file, and gets a line of JSON. It ends with its input.
 *
 * <p>For mutant number n it writes `n.class` to the request's folder, and `n.guarded`, which also calls `LoopGuard`.
 * For class number n it writes `original-n.guarded`.
 */
public final class Mutants {

    private final Request request;
    private final Path folder;
    private final Mutater mutater;
    private final MutationInterceptor filters;
    private final List<Json> made = new ArrayList<>();

    private Mutants(Request request) {
        this.request = request;
        folder = request.files("folder").get(0).toPath();
        ClassByteArraySource project = new ClassPathByteArraySource(new ClassPath(request.files("classPath")));
        ClassByteArraySource jdk = new ClassloaderByteArraySource(ClassLoader.getPlatformClassLoader());
        ClassByteArraySource source = new CachingByteArraySource(
            name -> project.getBytes(name).or(() -> jdk.getBytes(name)),
            200
        );
        ReportOptions options = new ReportOptions();
        options.setDetectInlinedCode(true);
        SettingsFactory settings = new SettingsFactory(options, PluginServices.makeForContextLoader());
        mutater = settings.createEngine().createEngine(EngineArguments.arguments()).createMutator(source);
        filters = settings.getInterceptor().createInterceptor(options, null, source, null, null, null);
    }

    public static void main(String[] args) throws IOException {
        PrintStream answers = System.out;
        System.setOut(System.err);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            try {
                answers.println(Json.of(new Json().with("mutants", new Mutants(new Request(line)).make())));
            } catch (RuntimeException | IOException | LinkageError error) {
                Object cause = error instanceof IllegalStateException ? error.getMessage() : error;
                answers.println(Json.of(new Json().with("error", cause)));
            }
        }
    }

    private List<Json> make() throws IOException {
        List<byte[]> originals = new ArrayList<>();
        for (File file : request.files("class")) {
            originals.add(Files.readAllBytes(file.toPath()));
        }
        List<ClassTree> trees = originals.stream().map(ClassTree::fromBytes).toList();
        Set<Integer> lines = wantedLines(trees);
        for (int index = 0; index < trees.size(); index++) {
            ClassTree tree = trees.get(index);
            List<MutationDetails> found = new ArrayList<>(mutater.findMutations(tree.name()));
            found.removeIf(each -> !lines.contains(each.getLineNumber()));
            if (found.isEmpty()) {
                continue;
            }
            Files.write(folder.resolve("original-" + index + ".guarded"), Guards.addTo(originals.get(index), ""));
            filters.begin(tree);
            for (MutationDetails each : filters.intercept(found, mutater)) {
                add(tree, each, index);
            }
            filters.end();
        }
        return made;
    }

    /** Each `line` of the request lists lines in the order of preference. The first that has code counts. */
    private Set<Integer> wantedLines(List<ClassTree> trees) {
        Set<Integer> withCode = new HashSet<>();
        trees.forEach(tree ->
            tree.methods().forEach(method -> {
                for (AbstractInsnNode each : method.instructions()) {
                    if (each instanceof LineNumberNode entry) {
                        withCode.add(entry.line);
                    }
                }
            })
        );
        boolean hasCode = trees.stream().flatMap(tree -> tree.methods().stream()).anyMatch(Mutants::hasCode);
        if (hasCode && withCode.isEmpty()) {
            throw new IllegalStateException("The build compiles " + trees.get(0).name() + " without line numbers.");
        }
        Set<Integer> wanted = new HashSet<>();
        for (String choices : request.all("line")) {
            Optional<Integer> line = Arrays.stream(choices.split(" "))
                .map(Integer::valueOf)
                .filter(withCode::contains)
                .findFirst();
            line.ifPresent(wanted::add);
        }
        return wanted;
    }

    private static boolean hasCode(MethodTree method) {
        return !method.instructions().isEmpty();
    }

    private void add(ClassTree tree, MutationDetails details, int classIndex) throws IOException {
        String method = details.getMethod() + details.getId().getLocation().getMethodDesc();
        byte[] bytes = mutater.getMutation(details.getId()).getBytes();
        Files.write(folder.resolve(made.size() + ".class"), bytes);
        Files.write(folder.resolve(made.size() + ".guarded"), Guards.addTo(bytes, method));
        Json facts = new Json()
            .with("classIndex", classIndex)
            .with("method", method)
            .with("line", details.getLineNumber())
            .with("mutator", details.getMutator().replaceAll(".*\\.|Mutator$", ""))
            .with("description", details.getDescription());
        made.add(Instructions.describe(tree.method(details.getId().getLocation()).orElseThrow(), details, facts));
    }
}
