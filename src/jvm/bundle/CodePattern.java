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

/** Parses a pattern: one expression, or one statement. In it, `$xs...` has been shortened to a name of equal length. */
final class CodePattern {

    private CodePattern() {}

    /** Says what is wrong, and where in the pattern. */
    static final class Malformed extends Exception {

        private static final long serialVersionUID = 1;

        final int offset;

        Malformed(String message, int offset) {
            super(message);
            this.offset = offset;
        }
    }

    static ASTNode parse(String pattern) throws Malformed {
        boolean isStatement =
            pattern.strip().endsWith(";") || pattern.matches("(?s)\\s*(if|for|while|try|synchronized)\\b.*");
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
        if (unit.types().size() > 1 || members.size() > 1 || body.statements().size() != 1) {
            throw new Malformed("A pattern is one expression or one statement", 0);
        }
        ASTNode statement = (ASTNode) body.statements().get(0);
        return isStatement ? statement : ((ReturnStatement) statement).getExpression();
    }
}
