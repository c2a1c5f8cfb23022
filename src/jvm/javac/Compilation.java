package javalspmcp;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.tools.javac.api.ClientCodeWrapper;
import com.sun.tools.javac.api.JavacTaskImpl;
import com.sun.tools.javac.api.JavacTool;
import com.sun.tools.javac.util.JCDiagnostic;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import javax.annotation.processing.Processor;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.StandardLocation;

/**
 * One run of javac over some files of a source set. It parses them, and stops there if any has a syntax error.
 * Otherwise it deletes their old classes, analyzes them, records what each declares and uses (UnitFacts), and writes
 * classes. After an error it writes stubs instead.
 */
final class Compilation implements TaskListener {

    private final Request request;
    private final DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    private final Map<String, CompilationUnitTree> units = new LinkedHashMap<>();

    Compilation(Request request) {
        this.request = request;
    }

    Object run() throws IOException {
        try (SetFiles files = new SetFiles(request, diagnostics)) {
            JavacTaskImpl task;
            try {
                task = taskFor(files);
            } catch (IllegalArgumentException rejected) {
                return new Json().with("rejected", rejected.getMessage().replaceFirst("^error: ", ""));
            }
            task.parse();
            Set<String> unparsed = new TreeSet<>();
            for (Diagnostic<? extends JavaFileObject> each : diagnostics.getDiagnostics()) {
                if (isError(each) && each.getSource() == null) {
                    return new Json().with("rejected", each.getMessage(Locale.ROOT));
                } else if (isError(each)) {
                    unparsed.add(SetFiles.pathOf(each.getSource()));
                }
            }
            if (!unparsed.isEmpty() && request.all("despiteSyntax").isEmpty()) {
                return new Json().with("unparsed", unparsed).with("diagnostics", reported());
            }
            for (File stale : request.files("stale")) {
                Files.deleteIfExists(stale.toPath());
            }
            task.analyze();
            return outcome(task, files);
        }
    }

    Object sites() throws IOException {
        try (SetFiles files = new SetFiles(request, diagnostics)) {
            JavacTaskImpl task = taskFor(files);
            return new Json().with("sites", new Sites(task, request.all("at")).find());
        }
    }

    Object uses() throws IOException {
        try (SetFiles files = new SetFiles(request, diagnostics)) {
            JavacTaskImpl task = taskFor(files);
            task.analyze();
            return new Uses(task).of(units, diagnostics.getDiagnostics());
        }
    }

    private JavacTaskImpl taskFor(SetFiles files) {
        List<String> options = request.all("option");
        JavacTask task = JavacTool.create().getTask(null, files, diagnostics, options, null, files.sources());
        task.addTaskListener(this);
        return (JavacTaskImpl) task;
    }

    private Object outcome(JavacTaskImpl task, SetFiles files) throws IOException {
        // Generating code takes the trees apart, so they are read first.
        Map<String, UnitFacts> facts = new LinkedHashMap<>();
        boolean readsComments = files.hasOption("-Xdoclint.*");
        for (Map.Entry<String, CompilationUnitTree> unit : units.entrySet()) {
            facts.put(unit.getKey(), new UnitFacts(task, unit.getValue(), readsComments));
        }
        Stubs stubs = new Stubs(task.getContext());
        if (!hasErrors()) {
            task.generate();
        }
        boolean isStubbed = hasErrors();
        List<Object> found = new ArrayList<>();
        for (Map.Entry<String, UnitFacts> unit : facts.entrySet()) {
            if (isStubbed && !files.classFiles.containsKey(unit.getKey())) {
                unit.getValue().declared.forEach(stubs::write);
            }
            Set<String> classFiles = files.classFiles.getOrDefault(unit.getKey(), Collections.emptySet());
            found.add(unit.getValue().data().with("path", unit.getKey()).with("classFiles", classFiles));
        }
        return new Json()
            .with("units", found)
            .with("isStubbed", isStubbed)
            .with("diagnostics", reported())
            .with("generated", files.generated)
            .with("claims", claims(files));
    }

    /** The annotations that the processors ask for. Lombok's work stays within each file, so it does not count. */
    private Set<String> claims(SetFiles files) {
        Set<String> claims = new TreeSet<>();
        if (request.all("option").contains("-proc:none")) {
            return claims;
        }
        ClassLoader loader = files.getClassLoader(StandardLocation.ANNOTATION_PROCESSOR_PATH);
        if (request.all("option").contains("-processor")) {
            claims.add("*");
        }
        try {
            for (Processor processor : ServiceLoader.load(Processor.class, loader)) {
                if (!processor.getClass().getName().startsWith("lombok.")) {
                    claims.addAll(processor.getSupportedAnnotationTypes());
                }
            }
        } catch (RuntimeException | ServiceConfigurationError needsItsEnvironment) {
            claims.add("*");
        }
        return claims;
    }

    private boolean hasErrors() {
        return diagnostics.getDiagnostics().stream().anyMatch(Compilation::isError);
    }

    /** A byte that the charset lacks is reported as an error, but does not stop a compile that a build tool hosts. */
    private static boolean isError(Diagnostic<?> diagnostic) {
        return (
            diagnostic.getKind() == Diagnostic.Kind.ERROR &&
            !"compiler.err.unmappable.char".equals(diagnostic.getCode())
        );
    }

    private List<Object> reported() {
        List<Object> reported = new ArrayList<>();
        for (Diagnostic<? extends JavaFileObject> each : diagnostics.getDiagnostics()) {
            if (each.getKind() != Diagnostic.Kind.NOTE && each.getKind() != Diagnostic.Kind.OTHER) {
                reported.add(
                    new Json()
                        .with("path", SetFiles.pathOf(each.getSource()))
                        .with("isError", each.getKind() == Diagnostic.Kind.ERROR)
                        .with("code", each.getCode())
                        .with("message", each.getMessage(Locale.ROOT))
                        .with("subject", subjectOf(each))
                        .with("start", each.getPosition())
                        .with("end", each.getEndPosition())
                );
            }
        }
        return reported;
    }

    /** The name or package that could not be resolved. */
    private static Object subjectOf(Diagnostic<?> diagnostic) {
        String code = String.valueOf(diagnostic.getCode());
        int index = code.startsWith("compiler.err.cant.resolve")
            ? 1
            : code.equals("compiler.err.doesnt.exist") || code.equals("compiler.err.cant.access")
              ? 0
              : -1;
        return index >= 0 ? argumentOf(diagnostic, index) : null;
    }

    static Object argumentOf(Diagnostic<?> diagnostic, int index) {
        Object inner =
            diagnostic instanceof ClientCodeWrapper.DiagnosticSourceUnwrapper
                ? ((ClientCodeWrapper.DiagnosticSourceUnwrapper) diagnostic).d
                : diagnostic;
        return inner instanceof JCDiagnostic ? ((JCDiagnostic) inner).getArgs()[index] : null;
    }

    @Override
    public void started(TaskEvent event) {
        // Only finished steps matter.
    }

    @Override
    public void finished(TaskEvent event) {
        if (event.getKind() == TaskEvent.Kind.PARSE || event.getKind() == TaskEvent.Kind.ENTER) {
            units.put(SetFiles.pathOf(event.getCompilationUnit().getSourceFile()), event.getCompilationUnit());
        }
    }
}
