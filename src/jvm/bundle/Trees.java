package javalspmcp;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.AbstractTypeDeclaration;
import org.eclipse.jdt.core.dom.AnnotationTypeMemberDeclaration;
import org.eclipse.jdt.core.dom.AnonymousClassDeclaration;
import org.eclipse.jdt.core.dom.CastExpression;
import org.eclipse.jdt.core.dom.ClassInstanceCreation;
import org.eclipse.jdt.core.dom.ConstructorInvocation;
import org.eclipse.jdt.core.dom.EnhancedForStatement;
import org.eclipse.jdt.core.dom.EnumConstantDeclaration;
import org.eclipse.jdt.core.dom.Expression;
import org.eclipse.jdt.core.dom.IBinding;
import org.eclipse.jdt.core.dom.IMethodBinding;
import org.eclipse.jdt.core.dom.ITypeBinding;
import org.eclipse.jdt.core.dom.IVariableBinding;
import org.eclipse.jdt.core.dom.Javadoc;
import org.eclipse.jdt.core.dom.LambdaExpression;
import org.eclipse.jdt.core.dom.MethodDeclaration;
import org.eclipse.jdt.core.dom.MethodInvocation;
import org.eclipse.jdt.core.dom.MethodReference;
import org.eclipse.jdt.core.dom.Modifier;
import org.eclipse.jdt.core.dom.SimpleName;
import org.eclipse.jdt.core.dom.Statement;
import org.eclipse.jdt.core.dom.StringLiteral;
import org.eclipse.jdt.core.dom.StructuralPropertyDescriptor;
import org.eclipse.jdt.core.dom.SuperConstructorInvocation;
import org.eclipse.jdt.core.dom.SuperMethodInvocation;
import org.eclipse.jdt.core.dom.SwitchExpression;
import org.eclipse.jdt.core.dom.SwitchStatement;
import org.eclipse.jdt.core.dom.ThisExpression;
import org.eclipse.jdt.core.dom.TryStatement;
import org.eclipse.jdt.core.dom.Type;
import org.eclipse.jdt.core.dom.VariableDeclaration;
import org.eclipse.jdt.core.dom.VariableDeclarationExpression;
import org.eclipse.jdt.core.dom.YieldStatement;

/** The syntax tree of each top-level type, with the compiler's bindings and types on it. */
final class Trees extends Collector {

    private final Bindings bindings;

    /** By file, the offsets at which blanked bodies start and end. */
    private final List<Set<String>> blanked;

    /** The methods with a blanked body are left out. */
    private final boolean isBrief;

    Trees(Request request, Bindings bindings, List<Json> facts) {
        super(facts, false);
        isBrief = !request.all("isBrief").isEmpty();
        blanked = request
            .all("skip")
            .stream()
            .map(skip -> Set.copyOf(List.of(skip.split(","))))
            .toList();
        this.bindings = bindings;
    }

    @Override
    public boolean preVisit2(ASTNode node) {
        if (node instanceof AbstractTypeDeclaration) {
            note(node).with("tree", treeOf(node));
        }
        return node == unit;
    }

    private Json treeOf(ASTNode node) {
        Json tree = new Json()
            .with("kind", node.getClass().getSimpleName())
            .with("role", node.getLocationInParent().getId())
            .with("start", node.getStartPosition())
            .with("end", node.getStartPosition() + node.getLength());
        List<Json> parts = new ArrayList<>();
        for (Object each : node.structuralPropertiesForType()) {
            StructuralPropertyDescriptor property = (StructuralPropertyDescriptor) each;
            Object value = node.getStructuralProperty(property);
            if (property.isSimpleProperty()) {
                tree.with(value instanceof Boolean ? property.getId() : "text", value);
                continue;
            }
            for (Object child : value instanceof List<?> list ? list : Arrays.asList(value)) {
                if (
                    child instanceof ASTNode part &&
                    !(part instanceof Javadoc) &&
                    !isAddedStatement(part) &&
                    !(isBrief && isBlanked(part))
                ) {
                    parts.add(treeOf(part));
                }
            }
        }
        IBinding binding = bindingOf(node);
        boolean isDeclaration =
            binding instanceof ITypeBinding || binding instanceof IMethodBinding || binding instanceof IVariableBinding;
        if (isDeclaration && !binding.isRecovered()) {
            tree.with("binding", bindings.indexOf(binding, unit));
        }
        describe(tree, node, binding);
        describeImplied(tree, node, binding);
        tree.with("isSkipped", isBlanked(node) ? true : null);
        return tree.with("parts", parts.isEmpty() ? null : parts);
    }

    private boolean isBlanked(ASTNode node) {
        return (
            node instanceof MethodDeclaration method &&
            method.getBody() != null &&
            !Roles.isGenerated(node) &&
            blanked.get(file).contains(String.valueOf(method.getBody().getStartPosition() + 1))
        );
    }

    /** Lombok's null checks hold the parameter's name as text. */
    private static boolean isAddedStatement(ASTNode node) {
        return node instanceof Statement && Roles.isGenerated(node) && !Roles.isGenerated(node.getParent());
    }

    private void describe(Json tree, ASTNode node, IBinding binding) {
        ITypeBinding type = switch (node) {
            case VariableDeclarationExpression variables -> variables.getType().resolveBinding();
            case Expression value -> value.resolveTypeBinding();
            case Type written -> written.resolveBinding();
            case VariableDeclaration variable -> binding == null ? null : variable.resolveBinding().getType();
            case MethodDeclaration method -> binding == null ? null : method.resolveBinding().getReturnType();
            default -> null;
        };
        tree.with("type", type == null ? null : type.getErasure().getQualifiedName());
        if (node instanceof Expression value && type != null) {
            describeUse(tree, value, type);
        }
        if (node.getParent() instanceof AbstractTypeDeclaration && Roles.isGenerated(node)) {
            tree.with("isGenerated", true);
        }
        if (type != null && (node instanceof LambdaExpression || node instanceof MethodReference)) {
            IMethodBinding function = type.getFunctionalInterfaceMethod();
            tree.with("called", function == null ? null : bindings.indexOf(function, unit));
            tree.with("signature", function == null ? null : signatureOf(function));
        }
        if (node instanceof EnumConstantDeclaration constant) {
            IMethodBinding constructor = Names.written(constant.resolveConstructorBinding());
            tree.with("called", constructor == null ? null : bindings.indexOf(constructor, unit));
        }
        if (node instanceof CastExpression cast && type != null) {
            ITypeBinding given = cast.getExpression().resolveTypeBinding();
            tree.with("canFail", given != null && !given.getErasure().isAssignmentCompatible(type.getErasure()));
        }
        if (node instanceof ThisExpression self && self.getQualifier() != null) {
            tree.with("outer", levelsUp(node, type));
        }
        boolean isMember =
            binding instanceof IMethodBinding || (binding instanceof IVariableBinding variable && variable.isField());
        if (node instanceof SimpleName name && isMember && !Modifier.isStatic(binding.getModifiers())) {
            tree.with("outer", levelsUp(node, Roles.receiverOf(name, binding)));
        }
    }

    /** Adds what the compiler knows of a node without it being written: constants, supertypes and hidden operands. */
    private void describeImplied(Json tree, ASTNode node, IBinding binding) {
        Object constant = switch (node) {
            case StringLiteral text -> text.getLiteralValue();
            case Expression value -> value.resolveConstantExpressionValue();
            default -> binding instanceof IVariableBinding variable ? variable.getConstantValue() : null;
        };
        tree.with("constant", constant == null ? null : constant.toString());
        if (binding instanceof ITypeBinding type && !(node instanceof SimpleName)) {
            tree.with("supertypes", Bindings.namesOfLine(type));
            IMethodBinding function = type.getInterfaces().length == 1
                ? type.getInterfaces()[0].getFunctionalInterfaceMethod()
                : null;
            tree.with("called", function == null ? null : bindings.indexOf(function, unit));
        }
        if (node instanceof YieldStatement result && result.isImplicit()) {
            tree.with("isImplicit", true);
        }
        if (node instanceof ClassInstanceCreation creation && creation.resolveTypeBinding() != null) {
            tree.with("enclosing", enclosingLevels(creation, creation.resolveTypeBinding()));
        }
    }

    /** Adds what a statement needs to know of its operand. */
    private void describeUse(Json tree, Expression value, ITypeBinding type) {
        StructuralPropertyDescriptor place = value.getLocationInParent();
        if (place == EnhancedForStatement.EXPRESSION_PROPERTY && !type.isArray()) {
            tree.with("implied", methodOf(type, "iterator")).with("supertypes", Bindings.namesOfLine(type));
        } else if (place == TryStatement.RESOURCES2_PROPERTY) {
            tree.with("implied", methodOf(type, "close"));
        } else if (place == SwitchStatement.EXPRESSION_PROPERTY || place == SwitchExpression.EXPRESSION_PROPERTY) {
            long size = Arrays.stream(type.getDeclaredFields()).filter(IVariableBinding::isEnumConstant).count();
            tree.with("enumSize", type.isEnum() ? size : null);
        }
    }

    /** The method without parameters that a call by this name on the type would name. */
    private Integer methodOf(ITypeBinding type, String name) {
        return Bindings.lineOf(type)
            .stream()
            .flatMap(each -> Arrays.stream(each.getDeclaredMethods()))
            .filter(method -> method.getName().equals(name) && method.getParameterTypes().length == 0)
            .findFirst()
            .map(method -> bindings.indexOf(method, unit))
            .orElse(null);
    }

    /** The result's type, and then those of the parameters. */
    private static List<String> signatureOf(IMethodBinding method) {
        return Stream.concat(Stream.of(method.getReturnType()), Arrays.stream(method.getParameterTypes()))
            .map(each -> each.getErasure().getQualifiedName())
            .toList();
    }

    /** For a new instance of an inner member class, how many classes further out its enclosing instance lies. */
    private static Integer enclosingLevels(ASTNode creation, ITypeBinding type) {
        if (!type.isMember() || Modifier.isStatic(type.getModifiers())) {
            return null;
        }
        int levels = 0;
        for (ASTNode node = creation; node != null; node = node.getParent()) {
            if (!(node instanceof SimpleName) && bindingOf(node) instanceof ITypeBinding around) {
                if (around.getErasure().isSubTypeCompatible(type.getDeclaringClass().getErasure())) {
                    return levels;
                }
                levels++;
            }
        }
        return null;
    }

    /** How many classes lie between a node and the one whose instance it uses. Null for none. */
    private static Integer levelsUp(ASTNode start, ITypeBinding wanted) {
        int levels = 0;
        for (ASTNode node = start; node != null && wanted != null; node = node.getParent()) {
            if (node instanceof AbstractTypeDeclaration || node instanceof AnonymousClassDeclaration) {
                if (wanted.getTypeDeclaration().isEqualTo(bindingOf(node))) {
                    return levels == 0 ? null : levels;
                }
                levels++;
            }
        }
        return null;
    }

    private static IBinding bindingOf(ASTNode node) {
        return switch (node) {
            case SimpleName name -> Roles.isDeclaration(name) || name.isVar() ? null : name.resolveBinding();
            case AbstractTypeDeclaration type -> type.resolveBinding();
            case AnonymousClassDeclaration body -> body.resolveBinding();
            case MethodDeclaration method -> method.resolveBinding();
            case AnnotationTypeMemberDeclaration member -> member.resolveBinding();
            case EnumConstantDeclaration constant -> constant.resolveVariable();
            case VariableDeclaration variable -> variableOf(variable);
            case MethodInvocation call -> call.resolveMethodBinding();
            case SuperMethodInvocation call -> call.resolveMethodBinding();
            case ClassInstanceCreation creation -> Names.written(creation.resolveConstructorBinding());
            case ConstructorInvocation call -> call.resolveConstructorBinding();
            case SuperConstructorInvocation call -> call.resolveConstructorBinding();
            case MethodReference reference -> reference.resolveMethodBinding();
            default -> null;
        };
    }

    /** A record's component is used through the field of its name. */
    private static IVariableBinding variableOf(VariableDeclaration variable) {
        if (variable.getParent() instanceof AbstractTypeDeclaration record && record.resolveBinding() != null) {
            return Arrays.stream(record.resolveBinding().getDeclaredFields())
                .filter(field -> field.getName().equals(variable.getName().getIdentifier()))
                .findFirst()
                .orElse(variable.resolveBinding());
        }
        return variable.resolveBinding();
    }
}
