package javalspmcp;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jdt.core.compiler.IProblem;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.CompilationUnit;
import org.eclipse.jdt.core.dom.IBinding;
import org.eclipse.jdt.core.dom.IMethodBinding;
import org.eclipse.jdt.core.dom.IPackageBinding;
import org.eclipse.jdt.core.dom.ITypeBinding;
import org.eclipse.jdt.core.dom.IVariableBinding;
import org.eclipse.jdt.core.dom.ImportDeclaration;
import org.eclipse.jdt.core.dom.MethodInvocation;
import org.eclipse.jdt.core.dom.Name;
import org.eclipse.jdt.core.dom.PackageDeclaration;
import org.eclipse.jdt.core.dom.QualifiedName;
import org.eclipse.jdt.core.dom.SimpleName;
import org.eclipse.jdt.internal.corext.dom.ScopeAnalyzer;

/** What a file needs of imports: which it uses, which names lack one, and which qualified names could have one. */
final class Imports extends Collector {

    /** For each file, the starts and ends of the ranges whose qualified names are asked about. */
    private final List<String> stretches;
    private final Map<String, List<SimpleName>> bare = new HashMap<>();
    private final List<QualifiedName> qualified = new ArrayList<>();
    private final Candidates candidates = new Candidates();
    private int[] asked;

    Imports(Request request, List<Json> facts) {
        super(facts, true);
        stretches = request.all("within");
    }

    @Override
    void collect(int index, CompilationUnit bound) {
        String offsets = stretches.isEmpty() ? "" : stretches.get(index);
        asked = Arrays.stream(offsets.split(","))
            .filter(each -> !each.isEmpty())
            .mapToInt(Integer::parseInt)
            .toArray();
        bare.clear();
        qualified.clear();
        super.collect(index, bound);
    }

    @Override
    public boolean visit(ImportDeclaration node) {
        return false;
    }

    /** Notes new type arguments that the method or the class does not take. */
    @Override
    public void preVisit(ASTNode node) {
        List<?> given = Match.typeArgumentsOf(node);
        if (given.isEmpty() || !isAsked((ASTNode) given.getFirst())) {
            return;
        }
        ASTNode first = (ASTNode) given.getFirst();
        int start = first.getStartPosition();
        int end = Match.endOf((ASTNode) given.getLast());
        if (node instanceof MethodInvocation call) {
            IMethodBinding method = call.resolveMethodBinding();
            int name = call.getName().getStartPosition();
            int taken = method == null ? 0 : method.getMethodDeclaration().getTypeParameters().length;
            if (taken != given.size() || fails(name)) {
                note(start - 1, name - start + 1).with("kind", "surplus");
            }
        } else if (fails(node.getStartPosition()) || fails(first.getParent().getStartPosition())) {
            note(start, end - start).with("kind", "surplus");
        }
    }

    private boolean fails(int offset) {
        return Arrays.stream(unit.getProblems()).anyMatch(
            each -> each.isError() && each.getSourceStart() == offset && each.getID() != IProblem.UndefinedType
        );
    }

    @Override
    public boolean visit(QualifiedName node) {
        boolean isTopLevel =
            node.resolveBinding() instanceof ITypeBinding &&
            node.getQualifier().resolveBinding() instanceof IPackageBinding;
        if ((isTopLevel || isUnknownType(node)) && isAsked(node)) {
            qualified.add(node);
        }
        return node.getLocationInParent() != PackageDeclaration.NAME_PROPERTY;
    }

    /** In a batch, new code may name a type that only the upgraded library has. It is known by how it is spelled. */
    private static boolean isUnknownType(QualifiedName node) {
        Name first = node;
        while (first instanceof QualifiedName longer) {
            first = longer.getQualifier();
        }
        return (
            node.getFullyQualifiedName().matches("(\\p{Ll}\\w*\\.){2,}\\p{Lu}\\w*\\p{Ll}\\w*") &&
            Lookups.isUnresolved(node.getName()) &&
            !(first.resolveBinding() instanceof IVariableBinding)
        );
    }

    @Override
    public boolean visit(SimpleName node) {
        if (Lookups.isBare(node) && !Roles.isGenerated(node) && !Lookups.isPackage(node)) {
            bare.computeIfAbsent(node.getIdentifier(), name -> new ArrayList<>()).add(node);
        }
        return false;
    }

    @Override
    public void endVisit(CompilationUnit node) {
        for (Object each : node.imports()) {
            ImportDeclaration line = (ImportDeclaration) each;
            boolean isModule = !line.modifiers().isEmpty() && !line.isStatic();
            List<SimpleName> names = isModule ? List.of() : broughtBy(line);
            note(line)
                .with("kind", isModule || !names.isEmpty() ? "used" : "unused")
                .with(
                    "brings",
                    names
                        .stream()
                        .filter(name -> !Lookups.isUnresolved(name))
                        .map(SimpleName::getIdentifier)
                        .sorted()
                        .toList()
                );
        }
        bare.values()
            .stream()
            .flatMap(List::stream)
            .filter(Lookups::isUnresolved)
            .forEach(name -> {
                Json fact = note(name).with("kind", "unresolved");
                if (isAsked(name) && declaredAround(name, Lookups.spaceOf(name)).isEmpty()) {
                    fact.with("candidates", candidates.of(node.getJavaElement().getJavaProject(), name));
                }
            });
        qualified.forEach(this::noteQualified);
    }

    private void noteQualified(QualifiedName node) {
        if (isUnknownType(node)) {
            boolean isTaken =
                bare.containsKey(node.getName().getIdentifier()) ||
                !declaredAround(node.getName(), ScopeAnalyzer.TYPES | ScopeAnalyzer.VARIABLES).isEmpty();
            Json fact = note(node).with("kind", "qualified").with("name", node.getFullyQualifiedName());
            fact.with("standing", isTaken ? "taken" : "shadowed");
            return;
        }
        ITypeBinding type = ((ITypeBinding) node.resolveBinding()).getTypeDeclaration();
        String standing = standingOf(node.getName(), type, ScopeAnalyzer.TYPES | ScopeAnalyzer.VARIABLES);
        Json fact = note(node)
            .with("kind", "qualified")
            .with("name", type.getQualifiedName())
            .with("standing", standing);
        SimpleName member = null;
        if (node.getLocationInParent() == MethodInvocation.EXPRESSION_PROPERTY) {
            MethodInvocation call = (MethodInvocation) node.getParent();
            member = call.typeArguments().isEmpty() ? call.getName() : null;
        } else if (
            node.getParent() instanceof QualifiedName field && field.resolveBinding() instanceof IVariableBinding
        ) {
            member = field.getName();
        }
        if (member != null && member.resolveBinding() != null) {
            String its = standingOf(member, type, Lookups.spaceOf(member));
            fact.with("member", Match.rangeOf(member, member).with("standing", its));
        }
    }

    /** What the simple name would do here: mean the same already, mean something else, or be free for an import. */
    private String standingOf(SimpleName name, ITypeBinding owner, int space) {
        // Each class and interface has the methods of Object, which ScopeAnalyzer leaves out.
        IMethodBinding[] ofObject = unit.getAST().resolveWellKnownType("java.lang.Object").getDeclaredMethods();
        boolean isOfObject = Arrays.stream(ofObject).map(IBinding::getName).anyMatch(name.getIdentifier()::equals);
        if (isOfObject && space == ScopeAnalyzer.METHODS) {
            return "taken";
        }
        List<IBinding> around = declaredAround(name, space);
        if (!around.isEmpty()) {
            return around.stream().allMatch(each -> Lookups.belongsTo(each, owner)) ? "visible" : "taken";
        }
        for (SimpleName use : bare.getOrDefault(name.getIdentifier(), List.of())) {
            boolean isRival =
                (Lookups.spaceOf(use) & space) != 0 &&
                (Lookups.isUnresolved(use) || Lookups.isImportable(use.resolveBinding()));
            if (isRival && (Lookups.isUnresolved(use) || !Lookups.belongsTo(use.resolveBinding(), owner))) {
                return "taken";
            }
        }
        if (!(name.resolveBinding() instanceof ITypeBinding)) {
            return hasRivalStar(name.getIdentifier(), owner) ? "shadowed" : "free";
        }
        String here = unit.getPackage() == null ? "" : unit.getPackage().getName().getFullyQualifiedName();
        if (owner.getPackage().getName().equals(here)) {
            return "visible";
        }
        if (isDeclaredIn(here, name.getIdentifier()) || hasRivalStar(name.getIdentifier(), owner.getPackage())) {
            return "shadowed";
        }
        return owner.getPackage().getName().equals("java.lang") ? "visible" : "free";
    }

    /** Whether an import with a star brings the name from somewhere else than its source. */
    private boolean hasRivalStar(String name, IBinding source) {
        return ((List<?>) unit.imports())
            .stream()
            .map(ImportDeclaration.class::cast)
            .filter(line -> line.isOnDemand() && !source.isEqualTo(line.getName().resolveBinding()))
            .anyMatch(line ->
                line.getName().resolveBinding() instanceof ITypeBinding type
                    ? Candidates.isMemberOf(type, name)
                    : isDeclaredIn(line.getName().toString(), name)
            );
    }

    private boolean isDeclaredIn(String packageName, String name) {
        return Candidates.exists(unit.getJavaElement().getJavaProject(), packageName, name);
    }

    /** What the classes and methods around a name declare or inherit under it, were it not qualified. */
    private List<IBinding> declaredAround(SimpleName name, int space) {
        boolean isQualified = name.getLocationInParent().getId().equals("name");
        int start = (isQualified ? name.getParent() : name).getStartPosition();
        return Arrays.stream(new ScopeAnalyzer(unit).getDeclarationsInScope(start, space))
            .filter(each -> each.getName().equals(name.getIdentifier()))
            .toList();
    }

    /** The simple names that come through an import. An unresolved name counts for every import that could bring it. */
    private List<SimpleName> broughtBy(ImportDeclaration line) {
        Name source =
            line.isOnDemand() || line.getName().isSimpleName()
                ? line.getName()
                : ((QualifiedName) line.getName()).getQualifier();
        return bare
            .entrySet()
            .stream()
            .filter(
                uses ->
                    line.isOnDemand() ||
                    line
                        .getName()
                        .toString()
                        .endsWith("." + uses.getKey())
            )
            .flatMap(uses ->
                uses
                    .getValue()
                    .stream()
                    .filter(use -> Lookups.comesFrom(use, source.resolveBinding(), line.isStatic()))
                    .filter(use -> !line.isOnDemand() || !hasOwnImport(use))
                    .limit(1)
            )
            .toList();
    }

    private boolean hasOwnImport(SimpleName use) {
        return (
            !(use.resolveBinding() instanceof IMethodBinding) &&
            ((List<?>) unit.imports())
                .stream()
                .map(ImportDeclaration.class::cast)
                .anyMatch(
                    line ->
                        !line.isOnDemand() &&
                        line
                            .getName()
                            .toString()
                            .endsWith("." + use.getIdentifier())
                )
        );
    }

    private boolean isAsked(ASTNode node) {
        for (int pair = 0; pair < asked.length; pair += 2) {
            if (asked[pair] <= node.getStartPosition() && Match.endOf(node) <= asked[pair + 1]) {
                return true;
            }
        }
        return false;
    }
}
