package javalspmcp;

import java.util.List;
import java.util.Map;
import org.eclipse.jdt.core.JavaCore;
import org.eclipse.jdt.core.compiler.IProblem;
import org.eclipse.jdt.core.dom.AST;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.ASTParser;
import org.eclipse.jdt.core.dom.Block;
import org.eclipse.jdt.core.dom.CompilationUnit;
import org.eclipse.jdt.core.dom.Initializer;
import org.eclipse.jdt.core.dom.ReturnStatement;
import org.eclipse.jdt.core.dom.TypeDeclaration;

/**
 * A parsed pattern or replacement, in which the dots of `$xs...` have been blanked. The positions of its nodes are
 * greater by `offset` than those in its text.
 */
record CodePattern(List<ASTNode> nodes, int offset) {
    /** Says what is wrong, and where in the pattern. */
    static final class Malformed extends Exception {

        private static final long serialVersionUID = 1;

        final int offset;

        Malformed(String message, int offset) {
            super(message);
            this.offset = offset;
        }
    }

    /** Parses one expression, or any number of statements. */
    static CodePattern parse(String pattern, boolean isStatement) throws Malformed {
        String head = isStatement ? "class P {{ " : "class P {{ return ";
        ASTParser parser = ASTParser.newParser(AST.getJLSLatest());
        Map<String, String> options = JavaCore.getOptions();
        JavaCore.setComplianceOptions(JavaCore.latestSupportedJavaVersion(), options);
        parser.setCompilerOptions(options);
        parser.setSource((head + pattern + (isStatement ? "\n}}" : "\n;}}")).toCharArray());
        CompilationUnit unit = (CompilationUnit) parser.createAST(null);
        for (IProblem problem : unit.getProblems()) {
            if (problem.isError()) {
                throw new Malformed(
                    problem.getMessage(),
                    Math.clamp(problem.getSourceStart() - head.length(), 0, pattern.length())
                );
            }
        }
        List<?> members = ((TypeDeclaration) unit.types().get(0)).bodyDeclarations();
        Block body = ((Initializer) members.get(0)).getBody();
        List<ASTNode> statements = ((List<?>) body.statements()).stream().map(ASTNode.class::cast).toList();
        if (unit.types().size() > 1 || members.size() > 1 || (!isStatement && statements.size() != 1)) {
            throw new Malformed("It is neither an expression nor a statement", 0);
        }
        ASTNode value = isStatement ? null : ((ReturnStatement) statements.getFirst()).getExpression();
        if (!isStatement && value == null) {
            throw new Malformed("It holds no code", 0);
        }
        return new CodePattern(isStatement ? statements : List.of(value), head.length());
    }
}
