package javalspmcp;

import java.util.ArrayList;
import java.util.List;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.ASTVisitor;
import org.eclipse.jdt.core.dom.ClassInstanceCreation;
import org.eclipse.jdt.core.dom.ExpressionStatement;
import org.eclipse.jdt.core.dom.MethodInvocation;
import org.eclipse.jdt.core.dom.ParameterizedType;
import org.eclipse.jdt.core.dom.SimpleName;

/**
 * The make-up of a rewrite's replacement: its own rank, the slot of each hole, the variables that it declares, and
 * where it could take type arguments.
 */
final class Replacement {

    private Replacement() {}

    static List<Json> factsOf(Request request) throws CodePattern.Malformed {
        String text = request.one("replacement");
        CodePattern code = CodePattern.parse(text, request.one("as").equals("statements"));
        List<Json> facts = new ArrayList<>();
        int rank = code.nodes().size() == 1 ? Precedence.rankOf(code.nodes().getFirst()) : Precedence.LOOSE;
        facts.add(new Json().with("kind", "whole").with("start", 0).with("end", text.length()).with("rank", rank));
        ASTNode head = code.nodes().isEmpty() ? null : headOf(code.nodes().getFirst());
        ASTVisitor names = new ASTVisitor() {
            @Override
            public boolean visit(MethodInvocation node) {
                if (node.typeArguments().isEmpty()) {
                    note(node == head ? "head" : "call", node.getName().getStartPosition(), node.getName().getLength());
                }
                return true;
            }

            @Override
            public boolean visit(ParameterizedType node) {
                if (node.typeArguments().isEmpty() && node.getParent() == head) {
                    note("diamond", Match.endOf(node) - 1, 0);
                }
                return true;
            }

            private void note(String kind, int at, int length) {
                int start = at - code.offset();
                Json fact = new Json().with("kind", kind).with("rank", 0);
                facts.add(fact.with("start", start).with("end", start + length));
            }

            @Override
            public boolean visit(SimpleName node) {
                boolean isHole = node.getIdentifier().startsWith("$");
                if (isHole || node.isDeclaration()) {
                    facts.add(
                        new Json()
                            .with("kind", isHole ? "hole" : "declaration")
                            .with("start", node.getStartPosition() - code.offset())
                            .with("end", Match.endOf(node) - code.offset())
                            .with("rank", Precedence.slotOf(node))
                    );
                }
                return false;
            }
        };
        for (ASTNode node : code.nodes()) {
            node.accept(names);
        }
        return facts;
    }

    /** The call or creation with which a chain of calls begins. */
    private static ASTNode headOf(ASTNode node) {
        if (node instanceof ExpressionStatement line) {
            return headOf(line.getExpression());
        }
        ASTNode before = node instanceof MethodInvocation call ? call.getExpression() : null;
        return before instanceof MethodInvocation || before instanceof ClassInstanceCreation ? headOf(before) : node;
    }
}
