package javalspmcp;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.ASTVisitor;
import org.eclipse.jdt.core.dom.Assignment;
import org.eclipse.jdt.core.dom.ClassInstanceCreation;
import org.eclipse.jdt.core.dom.ExpressionStatement;
import org.eclipse.jdt.core.dom.LambdaExpression;
import org.eclipse.jdt.core.dom.MethodInvocation;
import org.eclipse.jdt.core.dom.ParameterizedType;
import org.eclipse.jdt.core.dom.ParenthesizedExpression;
import org.eclipse.jdt.core.dom.PostfixExpression;
import org.eclipse.jdt.core.dom.PrefixExpression;
import org.eclipse.jdt.core.dom.SuperMethodInvocation;

/** What a rewrite must know of a match: how it sits in the code around it, and what its holes hold. */
final class Match {

    private Match() {}

    /** `isWhole` is false for some of the operands in a chain such as `a && b && c`. */
    static void describe(Json fact, ASTNode node, boolean isWhole, Map<String, List<?>> holes) {
        ASTNode outer = node;
        while (isWhole && outer.getParent() instanceof ParenthesizedExpression parentheses) {
            outer = parentheses;
        }
        ASTNode call = node instanceof ExpressionStatement line ? line.getExpression() : node;
        fact.with("rank", Precedence.rankOf(node))
            .with("slot", isWhole ? Precedence.slotOf(outer) : Precedence.rankOf(node))
            .with("parentheses", outer == node ? null : rangeOf(outer, outer))
            .with("isBareCall", call instanceof MethodInvocation named && named.getExpression() == null)
            .with("typeArguments", typeArgumentsIn(node, holes))
            .with(
                "holes",
                holes
                    .entrySet()
                    .stream()
                    .map(each -> hole(each.getKey(), each.getValue()))
                    .toList()
            );
    }

    private static List<Json> typeArgumentsIn(ASTNode match, Map<String, List<?>> holes) {
        List<Json> found = new ArrayList<>();
        match.accept(
            new ASTVisitor() {
                @Override
                public boolean preVisit2(ASTNode node) {
                    if (holes.values().stream().anyMatch(code -> code.contains(node))) {
                        return false;
                    }
                    List<?> given = typeArgumentsOf(node);
                    if (!given.isEmpty()) {
                        String name = node instanceof MethodInvocation call ? call.getName().getIdentifier() : "";
                        found.add(rangeOf((ASTNode) given.getFirst(), (ASTNode) given.getLast()).with("name", name));
                    }
                    return true;
                }
            }
        );
        return found;
    }

    /** The type arguments of a call, or of the class that an expression creates. */
    static List<?> typeArgumentsOf(ASTNode node) {
        if (node instanceof ClassInstanceCreation creation && creation.getType() instanceof ParameterizedType type) {
            return type.typeArguments();
        }
        return node instanceof MethodInvocation call ? call.typeArguments() : List.of();
    }

    private static Json hole(String name, List<?> code) {
        if (code.isEmpty()) {
            return new Json().with("name", name).with("start", 0).with("end", 0).with("rank", 0).with("acts", false);
        }
        ASTNode first = (ASTNode) code.getFirst();
        return rangeOf(first, (ASTNode) code.getLast())
            .with("name", name)
            .with("rank", Precedence.rankOf(first))
            .with("acts", code.stream().anyMatch(each -> acts((ASTNode) each)));
    }

    static Json rangeOf(ASTNode first, ASTNode last) {
        return new Json().with("start", first.getStartPosition()).with("end", endOf(last));
    }

    static int endOf(ASTNode node) {
        return node.getStartPosition() + node.getLength();
    }

    /** Whether evaluating the code calls or writes anything. */
    private static boolean acts(ASTNode code) {
        boolean[] found = { false };
        code.accept(
            new ASTVisitor() {
                @Override
                public boolean preVisit2(ASTNode node) {
                    found[0] |=
                        node instanceof MethodInvocation ||
                        node instanceof SuperMethodInvocation ||
                        node instanceof ClassInstanceCreation ||
                        node instanceof Assignment ||
                        node instanceof PostfixExpression ||
                        (node instanceof PrefixExpression prefix && prefix.getOperator().toString().length() == 2);
                    return !(node instanceof LambdaExpression);
                }
            }
        );
        return found[0];
    }
}
