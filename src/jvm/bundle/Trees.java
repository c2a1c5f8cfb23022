package javalspmcp;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.AbstractTypeDeclaration;
import org.eclipse.jdt.core.dom.AnnotationTypeMemberDeclaration;
import org.eclipse.jdt.core.dom.AnonymousClassDeclaration;
import org.eclipse.jdt.core.dom.CastExpression;
import org.eclipse.jdt.core.dom.ClassInstanceCreation;
import org.eclipse.jdt.core.dom.ConstructorInvocation;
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
import org.eclipse.jdt.core.dom.StructuralPropertyDescriptor;
import org.eclipse.jdt.core.dom.SuperConstructorInvocation;
import org.eclipse.jdt.core.dom.SuperMethodInvocation;
import org.eclipse.jdt.core.dom.ThisExpression;
import org.eclipse.jdt.core.dom.Type;
import org.eclipse.jdt.core.dom.VariableDeclaration;

/** The syntax tree of each top-level type, with the compiler's bindings and types on it. */
final class Trees extends Collector {

    private final Bindings bindings;

    /** By file, the offsets at which blanked bodies start and end, if their methods are not wanted at all. */
    private final List<Set<String>> unwanted;

    Trees(Request request, Bindings bindings, List<Json> facts) {
        super(facts, false);
        unwanted = request.all("isBrief").isEmpty()
            ? null
            : request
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
                    !isUnwanted(part)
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
        return tree.with("parts", parts.isEmpty() ? null : parts);
    }

    private boolean isUnwanted(ASTNode node) {
        return (
            unwanted != null &&
            node instanceof MethodDeclaration method &&
            method.getBody() != null &&
            !Roles.isGenerated(node) &&
            unwanted.get(file).contains(String.valueOf(method.getBody().getStartPosition() + 1))
        );
    }

    /** Lombok's null checks hold the parameter's name as text. */
    private static boolean isAddedStatement(ASTNode node) {
        return node instanceof Statement && Roles.isGenerated(node) && !Roles.isGenerated(node.getParent());
    }

    private void describe(Json tree, ASTNode node, IBinding binding) {
        ITypeBinding type = switch (node) {
            case Expression value -> value.resolveTypeBinding();
            case Type written -> written.resolveBinding();
            case VariableDeclaration variable -> binding == null ? null : variable.resolveBinding().getType();
            case MethodDeclaration method -> binding == null ? null : method.resolveBinding().getReturnType();
            default -> null;
        };
        tree.with("type", type == null ? null : type.getErasure().getQualifiedName());
        if (node.getParent() instanceof AbstractTypeDeclaration && Roles.isGenerated(node)) {
            tree.with("isGenerated", true);
        }
        if (type != null && (node instanceof LambdaExpression || node instanceof MethodReference)) {
            IMethodBinding function = type.getFunctionalInterfaceMethod();
            tree.with("called", function == null ? null : bindings.indexOf(function, unit));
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
            case SimpleName name -> name.isDeclaration() || name.isVar() ? null : name.resolveBinding();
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
