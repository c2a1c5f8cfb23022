package javalspmcp;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.eclipse.jdt.core.compiler.IProblem;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.ClassInstanceCreation;
import org.eclipse.jdt.core.dom.ConstructorInvocation;
import org.eclipse.jdt.core.dom.CreationReference;
import org.eclipse.jdt.core.dom.EnumConstantDeclaration;
import org.eclipse.jdt.core.dom.Expression;
import org.eclipse.jdt.core.dom.IBinding;
import org.eclipse.jdt.core.dom.IMethodBinding;
import org.eclipse.jdt.core.dom.ITypeBinding;
import org.eclipse.jdt.core.dom.IVariableBinding;
import org.eclipse.jdt.core.dom.ImportDeclaration;
import org.eclipse.jdt.core.dom.MethodDeclaration;
import org.eclipse.jdt.core.dom.MethodInvocation;
import org.eclipse.jdt.core.dom.MethodReference;
import org.eclipse.jdt.core.dom.Modifier;
import org.eclipse.jdt.core.dom.SimpleName;
import org.eclipse.jdt.core.dom.SingleMemberAnnotation;
import org.eclipse.jdt.core.dom.SuperConstructorInvocation;
import org.eclipse.jdt.core.dom.TypeDeclaration;

/** Each place that declares or uses something of the given names, with what the compiler binds it to. */
final class Names extends Collector {

    /** Null for all names. Each fact then has its name as its `key`. */
    private final Set<String> names;

    private final boolean isBrief;
    private final Bindings bindings;

    Names(Set<String> names, boolean isBrief, Bindings bindings, List<Json> facts) {
        super(facts, true);
        this.names = names;
        this.isBrief = isBrief;
        this.bindings = bindings;
    }

    private boolean isWanted(String name) {
        return names == null || names.contains(name);
    }

    private Json note(ASTNode node, String name) {
        return note(node).with("key", names == null ? name : null);
    }

    @Override
    public boolean visit(SimpleName node) {
        String name = node.getIdentifier();
        // Code that Lombok adds has the position of the text that causes it, and is no use written there.
        if (!isWanted(name) || node.getLength() < name.length() || Roles.isGenerated(node)) {
            return false;
        }
        IBinding binding = node.resolveBinding();
        ASTNode parent = node.getParent();
        if (
            parent.getParent() instanceof ImportDeclaration line &&
            line.isStatic() &&
            !line.isOnDemand() &&
            line.getName() == parent &&
            Roles.qualifierOf(node) != null
        ) {
            noteImport(node, Roles.qualifierOf(node));
        } else if (binding instanceof IMethodBinding method && !node.isDeclaration()) {
            if (
                binds(
                    parent instanceof MethodReference ? parent : node,
                    parent instanceof MethodInvocation call ? call.arguments() : List.of()
                )
            ) {
                describe(method, node);
            }
        } else if (
            binding instanceof IMethodBinding || binding instanceof ITypeBinding || binding instanceof IVariableBinding
        ) {
            describe(binding, node);
        }
        return false;
    }

    /** One static import stands for every member of its name. */
    private void noteImport(SimpleName node, ITypeBinding owner) {
        for (ITypeBinding type : Bindings.lineOf(owner)) {
            for (IBinding[] members : List.of(
                type.getDeclaredMethods(),
                type.getDeclaredFields(),
                type.getDeclaredTypes()
            )) {
                Arrays.stream(members)
                    .filter(
                        each ->
                            each.getName().equals(node.getIdentifier()) &&
                            Modifier.isStatic(each.getModifiers()) &&
                            !Modifier.isPrivate(each.getModifiers())
                    )
                    .forEach(each -> describe(each, node));
            }
        }
    }

    private void describe(IBinding binding, SimpleName node) {
        Json fact = note(node, node.getIdentifier());
        fact.with("binding", bindings.indexOf(binding, unit)).with("kind", Roles.kindOf(node, binding));
        if (isBrief) {
            return;
        }
        if (binding instanceof IVariableBinding) {
            fact.with("reads", Roles.reads(node)).with("writes", Roles.writes(node));
        }
        if (!(binding instanceof ITypeBinding)) {
            fact.with("receiver", Bindings.namesOfLine(Roles.receiverOf(node, binding))).with(
                "isDirect",
                Roles.isSuperCall(node) ? true : null
            );
        }
    }

    @Override
    public boolean visit(SingleMemberAnnotation node) {
        ITypeBinding type = isWanted("value") ? node.resolveTypeBinding() : null;
        if (type != null && !Roles.isGenerated(node)) {
            Arrays.stream(type.getDeclaredMethods())
                .filter(each -> each.getName().equals("value"))
                .forEach(each ->
                    note(node.getValue(), "value")
                        .with("binding", bindings.indexOf(each, unit))
                        .with("kind", "annotation")
                );
        }
        return true;
    }

    @Override
    public boolean visit(ClassInstanceCreation node) {
        IMethodBinding constructor = written(node.resolveConstructorBinding());
        return noteCreation(Roles.nameOf(node.getType()), constructor, binds(node, node.arguments()), "new");
    }

    @Override
    public boolean visit(CreationReference node) {
        return noteCreation(
            Roles.nameOf(node.getType()),
            node.resolveMethodBinding(),
            binds(node, List.of()),
            "reference"
        );
    }

    @Override
    public boolean visit(EnumConstantDeclaration node) {
        return noteCreation(
            node.getName(),
            written(node.resolveConstructorBinding()),
            binds(node.getName(), node.arguments()),
            "new"
        );
    }

    @Override
    public boolean visit(ConstructorInvocation node) {
        return noteDelegation(node, "this", node.resolveConstructorBinding(), node.arguments());
    }

    @Override
    public boolean visit(SuperConstructorInvocation node) {
        return noteDelegation(node, "super", node.resolveConstructorBinding(), node.arguments());
    }

    /** A constructor without this(...) or super(...) calls its superclass's constructor without arguments. */
    @Override
    public boolean visit(MethodDeclaration node) {
        boolean isImplied =
            node.isConstructor() &&
            node.getBody() != null &&
            node.resolveBinding() != null &&
            ((List<?>) node.getBody().statements())
                .stream()
                .noneMatch(each -> each instanceof ConstructorInvocation || each instanceof SuperConstructorInvocation);
        return (
            !isImplied ||
            noteCreation(
                node.getName(),
                plainConstructor(node.resolveBinding().getDeclaringClass().getSuperclass()),
                true,
                "implicit"
            )
        );
    }

    @Override
    public boolean visit(TypeDeclaration node) {
        boolean isImplied =
            node.resolveBinding() != null &&
            Arrays.stream(node.getMethods()).noneMatch(MethodDeclaration::isConstructor);
        return (
            !isImplied ||
            noteCreation(node.getName(), plainConstructor(node.resolveBinding().getSuperclass()), true, "implicit")
        );
    }

    private boolean noteCreation(ASTNode place, IMethodBinding constructor, boolean binds, String kind) {
        if (place != null && binds && isWantedConstructor(constructor) && !Roles.isGenerated(place)) {
            note(place, nameOf(constructor)).with("binding", bindings.indexOf(constructor, unit)).with("kind", kind);
        }
        return true;
    }

    /** The tree has no node for the keyword, so the fact covers the statement. */
    private boolean noteDelegation(ASTNode node, String keyword, IMethodBinding constructor, List<?> arguments) {
        if (isWantedConstructor(constructor) && binds(node, arguments) && !Roles.isGenerated(node)) {
            note(node, nameOf(constructor))
                .with("binding", bindings.indexOf(constructor, unit))
                .with("kind", "call")
                .with("keyword", keyword);
        }
        return true;
    }

    private boolean isWantedConstructor(IMethodBinding constructor) {
        return constructor != null && constructor.isConstructor() && isWanted(nameOf(constructor));
    }

    private static String nameOf(IMethodBinding constructor) {
        return constructor.getDeclaringClass().getErasure().getName();
    }

    static IMethodBinding written(IMethodBinding constructor) {
        boolean isAnonymous = constructor != null && constructor.getDeclaringClass().isAnonymous();
        return isAnonymous ? superConstructor(constructor) : constructor;
    }

    /** An anonymous class's constructor passes its arguments on to the superclass's one with the same parameters. */
    private static IMethodBinding superConstructor(IMethodBinding anonymous) {
        List<String> given = erased(anonymous);
        List<IMethodBinding> all = constructorsOf(anonymous.getDeclaringClass().getSuperclass());
        return all
            .stream()
            .filter(each -> erased(each).equals(given))
            .findFirst()
            .or(() ->
                all
                    .stream()
                    .filter(each -> each.isGenericMethod() && erased(each).size() == given.size())
                    .findFirst()
            )
            .orElse(null);
    }

    private static IMethodBinding plainConstructor(ITypeBinding type) {
        List<IMethodBinding> all = constructorsOf(type);
        return all
            .stream()
            .filter(each -> erased(each).isEmpty())
            .findFirst()
            .or(() ->
                all
                    .stream()
                    .filter(each -> each.isVarargs() && erased(each).size() == 1)
                    .findFirst()
            )
            .orElse(null);
    }

    private static List<IMethodBinding> constructorsOf(ITypeBinding type) {
        return type == null
            ? List.of()
            : Arrays.stream(type.getDeclaredMethods()).filter(IMethodBinding::isConstructor).toList();
    }

    static List<String> erased(IMethodBinding method) {
        return Arrays.stream(method.getParameterTypes())
            .map(each -> each.getErasure().getQualifiedName())
            .toList();
    }

    /**
     * Whether a call really resolves. If it does not compile, the tree gives the compiler's best guess as its binding.
     */
    private boolean binds(ASTNode node, List<?> arguments) {
        int kinds = IProblem.MethodRelated | IProblem.ConstructorRelated;
        for (IProblem problem : unit.getProblems()) {
            boolean isAbout = problem.isError() && (problem.getID() & kinds) != 0;
            if (isAbout && problem.getSourceStart() == node.getStartPosition()) {
                return false;
            }
        }
        return arguments
            .stream()
            .noneMatch(each -> each instanceof SimpleName && ((Expression) each).resolveTypeBinding() == null);
    }
}
