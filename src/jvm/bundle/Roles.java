package javalspmcp;

import java.lang.reflect.Field;
import java.util.Arrays;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.AbstractTypeDeclaration;
import org.eclipse.jdt.core.dom.Annotation;
import org.eclipse.jdt.core.dom.AnonymousClassDeclaration;
import org.eclipse.jdt.core.dom.ArrayType;
import org.eclipse.jdt.core.dom.Assignment;
import org.eclipse.jdt.core.dom.CastExpression;
import org.eclipse.jdt.core.dom.ClassInstanceCreation;
import org.eclipse.jdt.core.dom.Expression;
import org.eclipse.jdt.core.dom.ExpressionMethodReference;
import org.eclipse.jdt.core.dom.FieldAccess;
import org.eclipse.jdt.core.dom.IBinding;
import org.eclipse.jdt.core.dom.IMethodBinding;
import org.eclipse.jdt.core.dom.ITypeBinding;
import org.eclipse.jdt.core.dom.IVariableBinding;
import org.eclipse.jdt.core.dom.ImportDeclaration;
import org.eclipse.jdt.core.dom.InstanceofExpression;
import org.eclipse.jdt.core.dom.Javadoc;
import org.eclipse.jdt.core.dom.MemberValuePair;
import org.eclipse.jdt.core.dom.MethodDeclaration;
import org.eclipse.jdt.core.dom.MethodInvocation;
import org.eclipse.jdt.core.dom.MethodReference;
import org.eclipse.jdt.core.dom.Name;
import org.eclipse.jdt.core.dom.NameQualifiedType;
import org.eclipse.jdt.core.dom.ParameterizedType;
import org.eclipse.jdt.core.dom.ParenthesizedExpression;
import org.eclipse.jdt.core.dom.PatternInstanceofExpression;
import org.eclipse.jdt.core.dom.PostfixExpression;
import org.eclipse.jdt.core.dom.PrefixExpression;
import org.eclipse.jdt.core.dom.QualifiedName;
import org.eclipse.jdt.core.dom.QualifiedType;
import org.eclipse.jdt.core.dom.SimpleName;
import org.eclipse.jdt.core.dom.SimpleType;
import org.eclipse.jdt.core.dom.SingleVariableDeclaration;
import org.eclipse.jdt.core.dom.SuperFieldAccess;
import org.eclipse.jdt.core.dom.SuperMethodInvocation;
import org.eclipse.jdt.core.dom.SuperMethodReference;
import org.eclipse.jdt.core.dom.Type;
import org.eclipse.jdt.core.dom.TypeMethodReference;

/** How a name is used where it occurs: called, read, written, extended and so on. */
final class Roles {

    /** Lombok's agent adds this field to every node. */
    private static final Field GENERATED = Arrays.stream(ASTNode.class.getFields())
        .filter(each -> each.getName().equals("$isGenerated"))
        .findFirst()
        .orElse(null);

    private Roles() {}

    static boolean isGenerated(ASTNode node) {
        try {
            return GENERATED != null && node != null && (GENERATED.getBoolean(node) || isGenerated(node.getParent()));
        } catch (IllegalAccessException error) {
            throw new IllegalStateException(error);
        }
    }

    /** JDT's own test overlooks the name of a record. */
    static boolean isDeclaration(SimpleName name) {
        return (
            name.isDeclaration() || (name.getParent() instanceof AbstractTypeDeclaration type && type.getName() == name)
        );
    }

    static String kindOf(SimpleName name, IBinding binding) {
        for (ASTNode node = name; node != null; node = node.getParent()) {
            if (node instanceof Javadoc || node instanceof ImportDeclaration) {
                return node instanceof Javadoc ? "javadoc" : "import";
            }
        }
        if (isDeclaration(name) || name.getLocationInParent() == MethodDeclaration.NAME_PROPERTY) {
            return "declaration";
        }
        if (binding instanceof IMethodBinding) {
            return name.getParent() instanceof MethodReference
                ? "reference"
                : name.getParent() instanceof MemberValuePair
                  ? "annotation"
                  : "call";
        }
        if (binding instanceof IVariableBinding) {
            return writes(name) ? "write" : "read";
        }
        ASTNode type = name;
        while (nameOf(type.getParent()) == name) {
            type = type.getParent();
        }
        ASTNode user = type.getParent();
        boolean isPattern =
            user instanceof SingleVariableDeclaration &&
            (user.getParent() instanceof PatternInstanceofExpression ||
                user.getParent().getParent() instanceof PatternInstanceofExpression);
        String place = type.getLocationInParent().getId();
        if (user instanceof AbstractTypeDeclaration && place.startsWith("super")) {
            return "extends";
        }
        if (isPattern || (user instanceof InstanceofExpression && place.equals("rightOperand"))) {
            return "instanceof";
        }
        if (place.equals("type") && (user instanceof ClassInstanceCreation || user instanceof CastExpression)) {
            return user instanceof CastExpression ? "cast" : "new";
        }
        return user instanceof Annotation && place.equals("typeName") ? "annotation" : "type";
    }

    /** The last identifier of a type or a name, without its arguments. */
    static SimpleName nameOf(ASTNode node) {
        return switch (node) {
            case SimpleName name -> name;
            case QualifiedName name -> name.getName();
            case SimpleType type -> nameOf(type.getName());
            case QualifiedType type -> type.getName();
            case NameQualifiedType type -> type.getName();
            case ParameterizedType type -> nameOf(type.getType());
            case ArrayType type -> nameOf(type.getElementType());
            default -> null;
        };
    }

    static boolean reads(SimpleName name) {
        ASTNode access = accessOf(name);
        return (
            access.getLocationInParent() != Assignment.LEFT_HAND_SIDE_PROPERTY ||
            ((Assignment) access.getParent()).getOperator() != Assignment.Operator.ASSIGN
        );
    }

    static boolean writes(SimpleName name) {
        ASTNode access = accessOf(name);
        return (
            access.getLocationInParent() == Assignment.LEFT_HAND_SIDE_PROPERTY ||
            access.getParent() instanceof PostfixExpression ||
            (access.getParent() instanceof PrefixExpression prefix && prefix.getOperator().toString().length() == 2)
        );
    }

    private static ASTNode accessOf(SimpleName name) {
        ASTNode parent = name.getParent();
        boolean isMember =
            name.getLocationInParent().getId().equals("name") &&
            (parent instanceof Name || parent instanceof FieldAccess || parent instanceof SuperFieldAccess);
        ASTNode access = isMember ? parent : name;
        while (access.getParent() instanceof ParenthesizedExpression) {
            access = access.getParent();
        }
        return access;
    }

    static boolean isSuperCall(SimpleName name) {
        return name.getParent() instanceof SuperMethodInvocation || name.getParent() instanceof SuperMethodReference;
    }

    /** The type of what stands before the dot. */
    static ITypeBinding qualifierOf(SimpleName name) {
        ASTNode before = !name.getLocationInParent().getId().equals("name")
            ? null
            : switch (name.getParent()) {
                  case MethodInvocation call -> call.getExpression();
                  case FieldAccess access -> access.getExpression();
                  case QualifiedName qualified -> qualified.getQualifier();
                  case ExpressionMethodReference reference -> reference.getExpression();
                  case TypeMethodReference reference -> reference.getType();
                  default -> null;
              };
        return before instanceof Type type
            ? type.resolveBinding()
            : before instanceof Expression value
              ? value.resolveTypeBinding()
              : null;
    }

    /** The type on which a member is used. Without a qualifier it is the innermost class around that has the member. */
    static ITypeBinding receiverOf(SimpleName name, IBinding member) {
        ITypeBinding owner =
            member instanceof IMethodBinding method
                ? method.getDeclaringClass()
                : ((IVariableBinding) member).getDeclaringClass();
        ITypeBinding qualifier = qualifierOf(name);
        if (qualifier != null || owner == null) {
            return qualifier == null || (!qualifier.isTypeVariable() && !qualifier.isCapture())
                ? qualifier
                : qualifier.getErasure();
        }
        for (ASTNode node = name; node != null; node = node.getParent()) {
            ITypeBinding type =
                node instanceof AbstractTypeDeclaration named
                    ? named.resolveBinding()
                    : node instanceof AnonymousClassDeclaration body
                      ? body.resolveBinding()
                      : null;
            if (type != null && type.getErasure().isSubTypeCompatible(owner.getErasure())) {
                return type;
            }
        }
        return owner;
    }
}
