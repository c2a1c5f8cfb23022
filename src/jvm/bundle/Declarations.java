package javalspmcp;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.AbstractTypeDeclaration;
import org.eclipse.jdt.core.dom.AnnotationTypeMemberDeclaration;
import org.eclipse.jdt.core.dom.ClassInstanceCreation;
import org.eclipse.jdt.core.dom.CompilationUnit;
import org.eclipse.jdt.core.dom.EnumConstantDeclaration;
import org.eclipse.jdt.core.dom.EnumDeclaration;
import org.eclipse.jdt.core.dom.Expression;
import org.eclipse.jdt.core.dom.FieldDeclaration;
import org.eclipse.jdt.core.dom.IBinding;
import org.eclipse.jdt.core.dom.IMethodBinding;
import org.eclipse.jdt.core.dom.ITypeBinding;
import org.eclipse.jdt.core.dom.IVariableBinding;
import org.eclipse.jdt.core.dom.MethodDeclaration;
import org.eclipse.jdt.core.dom.MethodInvocation;
import org.eclipse.jdt.core.dom.RecordDeclaration;
import org.eclipse.jdt.core.dom.SimpleName;
import org.eclipse.jdt.core.dom.SingleVariableDeclaration;
import org.eclipse.jdt.core.dom.VariableDeclarationFragment;

/**
 * Describes what a framework sees of each type by reflection: its supertypes, members and annotations, with those that
 * Lombok or the compiler adds. It also reports the calls of the methods and constructors that the request names.
 */
final class Declarations extends Collector {

    private final Signatures signatures = new Signatures();
    private final Annotations annotations = signatures.annotations;
    private final Set<String> called;

    Declarations(Request request, List<Json> facts) {
        super(facts, false);
        this.called = new HashSet<>(request.all("call"));
    }

    @Override
    void collect(int index, CompilationUnit bound) {
        super.collect(index, bound);
        signatures.libraries.forEach(type -> note(0, 0).with("library", type));
        signatures.libraries.clear();
    }

    @Override
    public void preVisit(ASTNode node) {
        if (node instanceof AbstractTypeDeclaration declaration) {
            ITypeBinding type = declaration.resolveBinding();
            if (type != null && !type.getQualifiedName().isEmpty() && !Roles.isGenerated(node)) {
                Json fact = signatures.of(type).with("members", membersOf(declaration, type));
                note(declaration.getName()).with("type", placed(fact, declaration.getName(), declaration.modifiers()));
            }
        } else if (node instanceof MethodInvocation call && called.contains(call.getName().getIdentifier())) {
            IMethodBinding method = call.resolveMethodBinding();
            if (method != null) {
                Expression receiver = call.getExpression();
                ITypeBinding on = receiver == null ? method.getDeclaringClass() : receiver.resolveTypeBinding();
                noteCall(call.getName(), method.getName(), on, call.arguments());
            }
        } else if (node instanceof ClassInstanceCreation creation) {
            ITypeBinding type = creation.getType().resolveBinding();
            if (type != null && called.contains(type.getErasure().getName())) {
                noteCall(creation.getType(), type.getErasure().getName(), type, creation.arguments());
            }
        }
    }

    private void noteCall(ASTNode place, String name, ITypeBinding receiver, List<?> arguments) {
        if (Roles.isGenerated(place)) {
            return;
        }
        List<Json> described = new ArrayList<>();
        for (Object each : arguments) {
            Expression argument = (Expression) each;
            described.add(
                new Json()
                    .with("value", annotations.constantOf(argument))
                    .with("type", Signatures.textOf(argument.resolveTypeBinding()))
                    .with("span", Annotations.spanOf(argument))
            );
        }
        Json call = new Json().with("name", name).with("receiver", Bindings.namesOfLine(receiver));
        note(place).with("call", call.with("arguments", described).with("start", place.getStartPosition()));
    }

    private List<Json> membersOf(AbstractTypeDeclaration declaration, ITypeBinding type) {
        List<Json> members = new ArrayList<>();
        Set<IBinding> seen = new HashSet<>();
        List<Object> nodes = new ArrayList<>();
        List<?> body = declaration.bodyDeclarations();
        List<?> constants = declaration instanceof EnumDeclaration values ? values.enumConstants() : List.of();
        nodes.addAll(constants);
        nodes.addAll(body);
        for (Object node : nodes) {
            if (!Roles.isGenerated((ASTNode) node)) {
                addWritten((ASTNode) node, members, seen);
            }
        }
        Map<String, SingleVariableDeclaration> components = new HashMap<>();
        if (declaration instanceof RecordDeclaration record) {
            for (Object each : record.recordComponents()) {
                SingleVariableDeclaration component = (SingleVariableDeclaration) each;
                components.put(component.getName().getIdentifier(), component);
            }
        }
        for (IVariableBinding field : type.getDeclaredFields()) {
            SingleVariableDeclaration component = components.get(field.getName());
            if (seen.add(field)) {
                Json fact = signatures.of(field);
                members.add(component == null ? fact : placed(fact, component.getName(), component.modifiers()));
            }
        }
        for (IMethodBinding method : type.getDeclaredMethods()) {
            if (seen.add(method)) {
                members.add(withParameters(method, method.isConstructor() ? componentsOf(declaration) : List.of()));
            }
        }
        return members;
    }

    private static List<?> componentsOf(ASTNode type) {
        return type instanceof RecordDeclaration record ? record.recordComponents() : List.of();
    }

    private void addWritten(ASTNode node, List<Json> members, Set<IBinding> seen) {
        if (node instanceof FieldDeclaration field) {
            for (Object each : field.fragments()) {
                VariableDeclarationFragment fragment = (VariableDeclarationFragment) each;
                IVariableBinding binding = fragment.resolveBinding();
                if (binding != null && seen.add(binding)) {
                    members.add(placed(signatures.of(binding), fragment.getName(), field.modifiers()));
                }
            }
        } else if (node instanceof MethodDeclaration method && method.resolveBinding() != null) {
            seen.add(method.resolveBinding());
            List<?> parameters = method.isCompactConstructor() ? componentsOf(node.getParent()) : method.parameters();
            Json fact = withParameters(method.resolveBinding(), parameters);
            members.add(placed(fact, method.getName(), method.modifiers()));
        } else if (node instanceof AnnotationTypeMemberDeclaration element && element.resolveBinding() != null) {
            seen.add(element.resolveBinding());
            members.add(placed(signatures.of(element.resolveBinding()), element.getName(), element.modifiers()));
        } else if (node instanceof EnumConstantDeclaration constant && constant.resolveVariable() != null) {
            seen.add(constant.resolveVariable());
            members.add(placed(signatures.of(constant.resolveVariable()), constant.getName(), constant.modifiers()));
        }
    }

    private Json withParameters(IMethodBinding method, List<?> written) {
        List<Json> parameters = signatures.parametersOf(method);
        for (int index = 0; index < written.size() && written.size() == parameters.size(); index++) {
            SingleVariableDeclaration parameter = (SingleVariableDeclaration) written.get(index);
            placed(parameters.get(index), parameter.getName(), parameter.modifiers()).with(
                "name",
                parameter.getName().getIdentifier()
            );
        }
        return signatures.of(method).with("parameters", parameters);
    }

    private Json placed(Json fact, SimpleName name, List<?> modifiers) {
        return fact.with("start", name.getStartPosition()).with("annotations", annotations.written(modifiers));
    }
}
