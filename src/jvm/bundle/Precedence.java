package javalspmcp;

import java.util.List;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.ArrayAccess;
import org.eclipse.jdt.core.dom.Block;
import org.eclipse.jdt.core.dom.CastExpression;
import org.eclipse.jdt.core.dom.ConditionalExpression;
import org.eclipse.jdt.core.dom.IfStatement;
import org.eclipse.jdt.core.dom.InfixExpression;
import org.eclipse.jdt.core.dom.NumberLiteral;
import org.eclipse.jdt.core.dom.PrefixExpression;
import org.eclipse.jdt.core.dom.Statement;
import org.eclipse.jdt.core.dom.SwitchCase;

/**
 * Operator precedence. The "rank" of code is its own precedence, and its "slot" is the precedence that its place
 * requires. Code whose rank is below its slot needs parentheses, or braces if it is a statement.
 */
final class Precedence {

    /** The rank of what stands only in a block: a declaration, or any number of statements other than one. */
    static final int LOOSE = 0;

    /** A statement that may end in an `if`, which would take a following `else` for its own. */
    private static final int OPEN_STATEMENT = 1;
    private static final int STATEMENT = 2;
    private static final int RULE_BODY = 3;

    private static final int ASSIGNMENT = 1;
    private static final int CONDITIONAL = 2;
    private static final List<String> INFIX = List.of(
        " || ",
        " && ",
        " | ",
        " ^ ",
        " & ",
        " == != ",
        " < > <= >= instanceof ",
        " << >> >>> ",
        " + - ",
        " * / % "
    );
    private static final int SIGNED = CONDITIONAL + INFIX.size() + 1;
    private static final int UNARY = SIGNED + 1;
    private static final int POSTFIX = UNARY + 1;
    private static final int NEW_ARRAY = POSTFIX + 1;
    private static final int PRIMARY = NEW_ARRAY + 1;

    private Precedence() {}

    static int rankOf(ASTNode node) {
        return switch (node.getNodeType()) {
            case ASTNode.VARIABLE_DECLARATION_STATEMENT, ASTNode.TYPE_DECLARATION_STATEMENT -> LOOSE;
            case ASTNode.IF_STATEMENT, ASTNode.WHILE_STATEMENT, ASTNode.LABELED_STATEMENT -> OPEN_STATEMENT;
            case ASTNode.FOR_STATEMENT, ASTNode.ENHANCED_FOR_STATEMENT -> OPEN_STATEMENT;
            case ASTNode.EXPRESSION_STATEMENT, ASTNode.THROW_STATEMENT, ASTNode.BLOCK -> RULE_BODY;
            case ASTNode.ASSIGNMENT -> ASSIGNMENT;
            case ASTNode.CONDITIONAL_EXPRESSION, ASTNode.LAMBDA_EXPRESSION -> CONDITIONAL;
            case ASTNode.INFIX_EXPRESSION -> rankOf(((InfixExpression) node).getOperator().toString());
            case ASTNode.INSTANCEOF_EXPRESSION, ASTNode.PATTERN_INSTANCEOF_EXPRESSION -> rankOf("instanceof");
            case ASTNode.PREFIX_EXPRESSION -> isSigned((PrefixExpression) node) ? SIGNED : UNARY;
            case ASTNode.NUMBER_LITERAL -> ((NumberLiteral) node).getToken().startsWith("-") ? SIGNED : PRIMARY;
            case ASTNode.CAST_EXPRESSION, ASTNode.SWITCH_EXPRESSION -> UNARY;
            case ASTNode.POSTFIX_EXPRESSION -> POSTFIX;
            case ASTNode.ARRAY_CREATION -> NEW_ARRAY;
            default -> node instanceof Statement ? STATEMENT : PRIMARY;
        };
    }

    static int slotOf(ASTNode node) {
        if (node instanceof Statement) {
            return slotOfStatement(node);
        }
        ASTNode parent = node.getParent();
        String role = node.getLocationInParent().getId();
        return switch (parent.getNodeType()) {
            case ASTNode.INFIX_EXPRESSION -> rankOf(parent) + (role.equals("leftOperand") || regroups(parent) ? 0 : 1);
            case ASTNode.INSTANCEOF_EXPRESSION, ASTNode.PATTERN_INSTANCEOF_EXPRESSION -> rankOf(parent);
            case ASTNode.CONDITIONAL_EXPRESSION -> CONDITIONAL +
                (node.getLocationInParent() == ConditionalExpression.EXPRESSION_PROPERTY ? 1 : 0);
            case ASTNode.PREFIX_EXPRESSION -> isSigned((PrefixExpression) parent) ? UNARY : SIGNED;
            // `(Integer) -1` would be a subtraction.
            case ASTNode.CAST_EXPRESSION -> ((CastExpression) parent).getType().isPrimitiveType() ? SIGNED : UNARY;
            case ASTNode.POSTFIX_EXPRESSION -> POSTFIX;
            case ASTNode.ARRAY_ACCESS -> node.getLocationInParent() == ArrayAccess.ARRAY_PROPERTY ? PRIMARY : LOOSE;
            case
                ASTNode.METHOD_INVOCATION,
                ASTNode.FIELD_ACCESS,
                ASTNode.QUALIFIED_NAME,
                ASTNode.CLASS_INSTANCE_CREATION,
                ASTNode.EXPRESSION_METHOD_REFERENCE -> role.equals("expression") || role.equals("qualifier")
                ? NEW_ARRAY
                : LOOSE;
            default -> LOOSE;
        };
    }

    /** Whether the operands of an operator may be grouped in any way. Those of `+` may not: they can be strings. */
    static boolean regroups(ASTNode node) {
        return node instanceof InfixExpression infix && List.of("&&", "||").contains(infix.getOperator().toString());
    }

    private static int slotOfStatement(ASTNode node) {
        if (!node.getLocationInParent().isChildListProperty()) {
            boolean isElse = node.getLocationInParent() == IfStatement.ELSE_STATEMENT_PROPERTY;
            return isElse ? OPEN_STATEMENT : STATEMENT;
        }
        List<?> siblings = (List<?>) node.getParent().getStructuralProperty(node.getLocationInParent());
        boolean isRule =
            !(node.getParent() instanceof Block) &&
            siblings.get(0) instanceof SwitchCase label &&
            label.isSwitchLabeledRule();
        return isRule ? RULE_BODY : LOOSE;
    }

    private static int rankOf(String operator) {
        int level = 0;
        while (!INFIX.get(level).contains(" " + operator + " ")) {
            level++;
        }
        return CONDITIONAL + 1 + level;
    }

    private static boolean isSigned(PrefixExpression node) {
        return !List.of("!", "~").contains(node.getOperator().toString());
    }
}
