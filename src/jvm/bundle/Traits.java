package javalspmcp;

import java.util.ArrayList;
import java.util.List;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.jdt.core.Flags;
import org.eclipse.jdt.core.IField;
import org.eclipse.jdt.core.IMember;
import org.eclipse.jdt.core.dom.ASTMatcher;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.ASTVisitor;
import org.eclipse.jdt.core.dom.ClassInstanceCreation;
import org.eclipse.jdt.core.dom.Expression;
import org.eclipse.jdt.core.dom.IBinding;
import org.eclipse.jdt.core.dom.IVariableBinding;
import org.eclipse.jdt.core.dom.InfixExpression;
import org.eclipse.jdt.core.dom.MethodDeclaration;
import org.eclipse.jdt.core.dom.MethodInvocation;
import org.eclipse.jdt.core.dom.SimpleName;
import org.eclipse.jdt.core.dom.SuperFieldAccess;
import org.eclipse.jdt.core.dom.SuperMethodInvocation;
import org.eclipse.jdt.core.dom.SuperMethodReference;
import org.eclipse.jdt.core.dom.VariableDeclaration;

/** What ties a member's behaviour to the place where it is declared. */
final class Traits {

    private Traits() {}

    static void note(Restructuring run, IMember member) throws CoreException {
        List<ASTNode> nodes = nodesIn(run.nodeOf(member));
        boolean isStatic = Flags.isStatic(member.getFlags());
        run.note("moved", member)
            .with("usesSuper", nodes.stream().anyMatch(Traits::isThroughSuper))
            .with("locksClass", isStatic && Flags.isSynchronized(member.getFlags()))
            .with("isComputed", member instanceof IField && nodes.stream().anyMatch(Traits::dependsOnTime))
            .with("isShared", member instanceof IField field && isStatic && field.getConstant() == null);
    }

    /** Whether two members have the same code, in which each name means the same or a member that moves too. */
    static boolean areAlike(Restructuring run, IMember member, IMember twin, List<IMember> moved) throws CoreException {
        ASTMatcher matcher = new ASTMatcher() {
            @Override
            public boolean match(SimpleName node, Object other) {
                IBinding binding = node.resolveBinding();
                if (!super.match(node, other) || binding == null) {
                    return false;
                }
                boolean isLocal = binding instanceof IVariableBinding variable && !variable.isField();
                return (
                    isLocal ||
                    node.isDeclaration() ||
                    binding.isEqualTo(((SimpleName) other).resolveBinding()) ||
                    (binding instanceof IVariableBinding && moved.contains(binding.getJavaElement()))
                );
            }
        };
        return member.getFlags() == twin.getFlags() && run.nodeOf(member).subtreeMatch(matcher, run.nodeOf(twin));
    }

    /** Whether a method fails anyway when the variable is null, because it dereferences it before any branch. */
    static boolean needs(MethodDeclaration method, IVariableBinding variable) {
        for (ASTNode node : nodesIn(method.getBody())) {
            ASTNode parent = node.getParent();
            boolean isFirst = node.getLocationInParent().getId().matches("expression|leftOperand|qualifier");
            if (node instanceof SimpleName name && variable.isEqualTo(name.resolveBinding())) {
                int kind = parent.getNodeType();
                return (
                    isFirst &&
                    (kind == ASTNode.METHOD_INVOCATION ||
                        kind == ASTNode.FIELD_ACCESS ||
                        kind == ASTNode.QUALIFIED_NAME)
                );
            }
            if (
                parent instanceof InfixExpression ? Precedence.regroups(parent) && !isFirst : branches(parent, isFirst)
            ) {
                return false;
            }
        }
        return false;
    }

    private static boolean branches(ASTNode parent, boolean isHead) {
        return switch (parent.getNodeType()) {
            case ASTNode.IF_STATEMENT, ASTNode.CONDITIONAL_EXPRESSION, ASTNode.WHILE_STATEMENT -> !isHead;
            case ASTNode.SWITCH_STATEMENT, ASTNode.SWITCH_EXPRESSION -> !isHead;
            case ASTNode.FOR_STATEMENT, ASTNode.TRY_STATEMENT, ASTNode.LAMBDA_EXPRESSION -> true;
            case ASTNode.ENHANCED_FOR_STATEMENT, ASTNode.ANONYMOUS_CLASS_DECLARATION -> true;
            default -> false;
        };
    }

    private static boolean isThroughSuper(ASTNode node) {
        return (
            node instanceof SuperMethodInvocation ||
            node instanceof SuperFieldAccess ||
            node instanceof SuperMethodReference
        );
    }

    /**
     * Whether a value may depend on when it is computed. Creating an object of java.util or java.lang, such as an empty
     * collection, is taken not to.
     */
    private static boolean dependsOnTime(ASTNode node) {
        if (node instanceof ClassInstanceCreation made) {
            String type = made.resolveTypeBinding() == null ? "" : made.resolveTypeBinding().getQualifiedName();
            return !type.matches("java\\.(util|lang)\\..*");
        }
        boolean isVariable =
            node instanceof SimpleName name &&
            name.resolveBinding() instanceof IVariableBinding variable &&
            !variable.isEnumConstant() &&
            !(node.getParent() instanceof VariableDeclaration declaration && declaration.getName() == node);
        return (
            node instanceof MethodInvocation ||
            (isVariable && ((Expression) node).resolveConstantExpressionValue() == null)
        );
    }

    /** All nodes of a tree, in the order of the text. */
    private static List<ASTNode> nodesIn(ASTNode root) {
        List<ASTNode> nodes = new ArrayList<>();
        root.accept(
            new ASTVisitor() {
                @Override
                public void preVisit(ASTNode node) {
                    nodes.add(node);
                }
            }
        );
        return nodes;
    }
}
