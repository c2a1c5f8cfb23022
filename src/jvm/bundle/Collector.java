package javalspmcp;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.eclipse.jdt.core.compiler.IProblem;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.ASTVisitor;
import org.eclipse.jdt.core.dom.CompilationUnit;

/** Walks files whose bindings are resolved, and records facts about places in them. */
abstract class Collector extends ASTVisitor {

    CompilationUnit unit;
    final boolean readsJavadoc;
    final List<Json> errors = new ArrayList<>();

    /** The simple names of the classes that libraries have needed so far, and that do not exist. */
    final Set<String> missingClasses = new HashSet<>();
    private final List<Json> facts;
    int file;

    Collector(List<Json> facts, boolean readsJavadoc) {
        super(readsJavadoc);
        this.readsJavadoc = readsJavadoc;
        this.facts = facts;
    }

    void collect(int index, CompilationUnit bound) {
        file = index;
        unit = bound;
        bound.accept(this);
    }

    /** Records the file's errors. A missing return is ignored, since blanking a method's body causes one. */
    void noteErrors(int index, CompilationUnit bound) {
        for (IProblem problem : bound.getProblems()) {
            int id = problem.getID();
            if (
                problem.isError() &&
                id != IProblem.ShouldReturnValue &&
                id != IProblem.ShouldReturnValueHintMissingDefault
            ) {
                errors.add(
                    new Json()
                        .with("file", index)
                        .with("start", problem.getSourceStart())
                        .with("end", problem.getSourceEnd() + 1)
                        .with("message", problem.getMessage())
                );
            }
        }
    }

    /** Records that the compiler gave up on a file, as an error that covers all of it. */
    void noteUnbound(int index, int length) {
        String message = "A type that this file needs cannot be resolved";
        errors.add(new Json().with("file", index).with("start", 0).with("end", length).with("message", message));
    }

    Json note(ASTNode node) {
        return note(node.getStartPosition(), node.getLength());
    }

    Json note(int start, int length) {
        Json fact = new Json()
            .with("file", file)
            .with("start", start)
            .with("end", start + length);
        facts.add(fact);
        return fact;
    }
}
