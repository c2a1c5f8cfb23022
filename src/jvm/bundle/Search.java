package javalspmcp;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.eclipse.core.runtime.IProgressMonitor;
import org.eclipse.core.runtime.OperationCanceledException;
import org.eclipse.jdt.core.dom.ASTMatcher;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.ASTVisitor;
import org.eclipse.jdt.core.dom.Expression;
import org.eclipse.jdt.core.dom.ExpressionStatement;
import org.eclipse.jdt.core.dom.FieldAccess;
import org.eclipse.jdt.core.dom.IBinding;
import org.eclipse.jdt.core.dom.IMethodBinding;
import org.eclipse.jdt.core.dom.IPackageBinding;
import org.eclipse.jdt.core.dom.ITypeBinding;
import org.eclipse.jdt.core.dom.IVariableBinding;
import org.eclipse.jdt.core.dom.InfixExpression;
import org.eclipse.jdt.core.dom.MethodInvocation;
import org.eclipse.jdt.core.dom.Modifier;
import org.eclipse.jdt.core.dom.Name;
import org.eclipse.jdt.core.dom.ParameterizedType;
import org.eclipse.jdt.core.dom.ParenthesizedExpression;
import org.eclipse.jdt.core.dom.QualifiedName;
import org.eclipse.jdt.core.dom.SimpleName;
import org.eclipse.jdt.core.dom.SimpleType;
import org.eclipse.jdt.core.dom.StructuralPropertyDescriptor;
import org.eclipse.jdt.core.dom.SwitchStatement;
import org.eclipse.jdt.core.dom.Type;
import org.eclipse.jdt.core.dom.YieldStatement;

/**
 * Finds the code that fits a pattern, by comparing the pattern's syntax tree with each node. A hole, such as `$x`, fits
 * any expression or type. A list hole fits any number of items, which is found by backtracking. Types and static
 * members match by their bindings, however the code spells them.
 */
final class Search extends Collector {

    private static final int MOST_REMEMBERED = 100_000;

    private final IProgressMonitor monitor;
    private final ASTNode pattern;
    /** The holes that occur more than once. */
    private final Set<String> repeated = new LinkedHashSet<>();
    private final List<String> lists;
    private final Map<String, String> types = new HashMap<>();
    private final Map<String, List<?>> holes = new LinkedHashMap<>();

    Search(Request request, List<Json> facts, IProgressMonitor monitor) throws CodePattern.Malformed {
        super(facts, false);
        this.monitor = monitor;
        List<ASTNode> nodes = CodePattern.parse(request.one("pattern"), request.one("as").equals("statements")).nodes();
        if (nodes.size() != 1) {
            throw new CodePattern.Malformed("A pattern is one expression or one statement", 0);
        }
        pattern = bare(nodes.getFirst());
        lists = request.all("list");
        for (int index = 0; index < request.all("hole").size(); index++) {
            types.put(request.all("hole").get(index), request.all("type").get(index));
        }
        Set<String> seen = new HashSet<>();
        pattern.accept(
            new ASTVisitor() {
                @Override
                public boolean visit(SimpleName name) {
                    if (holeAt(name) != null && !seen.add(holeAt(name))) {
                        repeated.add(holeAt(name));
                    }
                    return false;
                }
            }
        );
    }

    @Override
    public void preVisit(ASTNode node) {
        holes.clear();
        boolean isPart = node instanceof ParenthesizedExpression || (node instanceof Name && !isValue(node));
        if (!isPart && fits(pattern, node, () -> true) && !Roles.isGenerated(node)) {
            Match.describe(note(node), node, true, holes);
        } else if (pattern instanceof InfixExpression wanted && node instanceof InfixExpression chain) {
            noteWithin(wanted, chain);
        }
    }

    /** The tree may hold `a + b + c` as one node, which hides its `a + b`. In `a && b && c`, `b && c` counts too. */
    private void noteWithin(InfixExpression wanted, InfixExpression chain) {
        if (wanted.getOperator() != chain.getOperator() || Roles.isGenerated(chain)) {
            return;
        }
        List<ASTNode> parts = operandsOf(wanted);
        List<ASTNode> all = operandsOf(chain);
        // A run that ends within the left operand is found when that is visited.
        int first = Math.max(0, all.size() - chain.extendedOperands().size() - parts.size());
        int last = Math.min(all.size() - parts.size(), Precedence.regroups(chain) ? all.size() : 0);
        for (int from = first; from <= last; from++) {
            List<ASTNode> some = all.subList(from, from + parts.size());
            holes.clear();
            if (fitsAll(parts, some, () -> true)) {
                int start = some.getFirst().getStartPosition();
                Json fact = note(start, Match.endOf(some.getLast()) - start);
                Match.describe(fact, chain, some.size() == all.size(), holes);
            }
        }
    }

    private static List<ASTNode> operandsOf(InfixExpression node) {
        List<ASTNode> all =
            node.getLeftOperand() instanceof InfixExpression left && left.getOperator() == node.getOperator()
                ? operandsOf(left)
                : new ArrayList<>(List.of(node.getLeftOperand()));
        all.add(node.getRightOperand());
        ((List<?>) node.extendedOperands()).forEach(each -> all.add((ASTNode) each));
        return all;
    }

    /** The two sides of `a.b`, which the tree holds in one of two ways. Empty for other code. */
    private static List<ASTNode> sidesOf(ASTNode node) {
        return switch (node) {
            case QualifiedName name -> List.of(name.getQualifier(), name.getName());
            case FieldAccess access -> List.of(access.getExpression(), access.getName());
            default -> List.of();
        };
    }

    private static boolean isValue(ASTNode node) {
        return (
            !(node instanceof Name name) ||
            (name.resolveBinding() instanceof IVariableBinding && !name.getLocationInParent().getId().equals("name"))
        );
    }

    private static ASTNode bare(ASTNode node) {
        return node instanceof ParenthesizedExpression inner ? bare(inner.getExpression()) : node;
    }

    private static String holeAt(Object node) {
        return node instanceof SimpleName name && name.getIdentifier().startsWith("$")
            ? name.getIdentifier()
            : node instanceof SimpleType type
              ? holeAt(type.getName())
              : null;
    }

    /** `then` matches all that follows in the pattern. If it fails, the next way to fill a list hole is tried. */
    private boolean fits(Object wanted, Object found, BooleanSupplier then) {
        if (wanted instanceof List<?> items) {
            return fitsAll(items, (List<?>) found, then);
        }
        if (!(wanted instanceof ASTNode) || !(found instanceof ASTNode)) {
            return Objects.equals(wanted, found) && then.getAsBoolean();
        }
        ASTNode part = bare((ASTNode) wanted);
        ASTNode code = bare((ASTNode) found);
        if (holeAt(part) != null) {
            boolean isQualifier =
                code instanceof Name name &&
                (name.resolveBinding() instanceof ITypeBinding || name.resolveBinding() instanceof IPackageBinding) &&
                !part.getLocationInParent().getId().equals("name");
            return (
                (part instanceof Type ? code instanceof Type : code instanceof Expression && !isQualifier) &&
                fill(holeAt(part), List.of(code)) &&
                then.getAsBoolean()
            );
        }
        // The tree holds the statement of `case 1 -> f();` as if it gave a value.
        if (part instanceof ExpressionStatement line && code instanceof YieldStatement rule && rule.isImplicit()) {
            boolean isStatement = code.getParent() instanceof SwitchStatement;
            return isStatement && fits(line.getExpression(), rule.getExpression(), then);
        }
        if (part instanceof SimpleType type && code instanceof Type written) {
            return isCalled(written.resolveBinding(), type.getName().getFullyQualifiedName()) && then.getAsBoolean();
        }
        if (part instanceof QualifiedName name && ("." + name.getFullyQualifiedName()).contains(".$")) {
            return fitsAll(sidesOf(part), sidesOf(code), then);
        }
        if (part instanceof Name name && code instanceof Name written) {
            String full = name.getFullyQualifiedName();
            boolean isSame = isCalled(written.resolveBinding(), full) || full.equals(written.getFullyQualifiedName());
            return isSame && then.getAsBoolean();
        }
        return part.getNodeType() == code.getNodeType() && fitsParts(part, code, 0, then);
    }

    /** Compares the properties of two nodes, from the one at `index` on. */
    private boolean fitsParts(ASTNode part, ASTNode code, int index, BooleanSupplier then) {
        List<?> properties = part.structuralPropertiesForType();
        if (index == properties.size()) {
            return then.getAsBoolean();
        }
        StructuralPropertyDescriptor property = (StructuralPropertyDescriptor) properties.get(index);
        Object wanted = part.getStructuralProperty(property);
        boolean isLeftOpen =
            property.getId().equals("typeArguments") &&
            ((List<?>) wanted).isEmpty() &&
            !(part instanceof ParameterizedType);
        boolean isSkipped =
            isLeftOpen ||
            (property == MethodInvocation.EXPRESSION_PROPERTY && isStaticCall(wanted, (MethodInvocation) code));
        BooleanSupplier others = () -> fitsParts(part, code, index + 1, then);
        return isSkipped ? others.getAsBoolean() : fits(wanted, code.getStructuralProperty(property), others);
    }

    /** Without a qualifier the pattern takes any static method of the name. With one, a static import fits too. */
    private static boolean isStaticCall(Object qualifier, MethodInvocation call) {
        IMethodBinding method = call.resolveMethodBinding();
        return (
            method != null &&
            Modifier.isStatic(method.getModifiers()) &&
            (qualifier == null ||
                (qualifier instanceof Name name && isCalled(method.getDeclaringClass(), name.getFullyQualifiedName())))
        );
    }

    private boolean fitsAll(List<?> wanted, List<?> found, BooleanSupplier then) {
        return fitsRest(wanted, found, new HashSet<>(), then);
    }

    /**
     * `tried` has the rests of the two lists that are known not to fit. Without it, each further list hole would
     * multiply the work. What an earlier hole holds matters to the rest only if that hole occurs again.
     */
    private boolean fitsRest(List<?> wanted, List<?> found, Set<List<?>> tried, BooleanSupplier then) {
        if (wanted.isEmpty()) {
            return found.isEmpty() && then.getAsBoolean();
        }
        // jdtls itself looks for a cancelled call only between files.
        if (monitor.isCanceled()) {
            throw new OperationCanceledException();
        }
        if (tried.size() > MOST_REMEMBERED) {
            tried.clear();
        }
        if (!tried.add(List.of(wanted.size(), found.size(), repeated.stream().map(holes::get).toList()))) {
            return false;
        }
        String hole = holeAt(wanted.get(0));
        boolean isList = hole != null && lists.contains(hole);
        Map<String, List<?>> before = new HashMap<>(holes);
        List<?> rest = wanted.subList(1, wanted.size());
        for (int taken = isList ? 0 : 1; taken <= (isList ? found.size() : Math.min(1, found.size())); taken++) {
            List<?> others = found.subList(taken, found.size());
            BooleanSupplier fitsOthers = () -> fitsRest(rest, others, tried, then);
            boolean fitsHere = isList
                ? fill(hole, found.subList(0, taken)) && fitsOthers.getAsBoolean()
                : fits(wanted.get(0), found.get(0), fitsOthers);
            if (fitsHere) {
                return true;
            }
            holes.keySet().retainAll(before.keySet());
        }
        return false;
    }

    /** A hole that occurs twice must hold the same code both times. */
    private boolean fill(String hole, List<?> code) {
        List<?> earlier = holes.putIfAbsent(hole, code);
        if (earlier != null) {
            return new ASTMatcher().safeSubtreeListMatch(earlier, code);
        }
        return !types.containsKey(hole) || code.stream().allMatch(each -> isA((ASTNode) each, types.get(hole)));
    }

    private static boolean isA(ASTNode code, String wanted) {
        ITypeBinding type =
            code instanceof Type written ? written.resolveBinding() : ((Expression) code).resolveTypeBinding();
        boolean isObject = type != null && !type.isPrimitive() && abbreviates(wanted, "java.lang.Object");
        return (
            isObject ||
            Bindings.lineOf(type)
                .stream()
                .anyMatch(each -> isCalled(each, wanted))
        );
    }

    private static boolean isCalled(IBinding binding, String name) {
        if (
            binding instanceof IVariableBinding field &&
            field.getDeclaringClass() != null &&
            Modifier.isStatic(field.getModifiers())
        ) {
            return abbreviates(name, field.getDeclaringClass().getErasure().getQualifiedName() + "." + field.getName());
        }
        return binding instanceof ITypeBinding type && abbreviates(name, type.getErasure().getQualifiedName());
    }

    private static boolean abbreviates(String name, String full) {
        return full.equals(name) || full.endsWith("." + name);
    }
}
