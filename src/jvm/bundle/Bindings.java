package javalspmcp;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import org.eclipse.jdt.core.IType;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.AbstractTypeDeclaration;
import org.eclipse.jdt.core.dom.CompilationUnit;
import org.eclipse.jdt.core.dom.IBinding;
import org.eclipse.jdt.core.dom.IMethodBinding;
import org.eclipse.jdt.core.dom.ITypeBinding;
import org.eclipse.jdt.core.dom.IVariableBinding;
import org.eclipse.jdt.core.dom.MethodDeclaration;
import org.eclipse.jdt.core.dom.Modifier;
import org.eclipse.jdt.core.dom.TypeParameter;
import org.eclipse.jdt.core.dom.VariableDeclaration;
import org.eclipse.jdt.ls.core.internal.JDTUtils;

/** The declarations that an answer refers to. Each is described once, and facts give its index. */
final class Bindings {

    final List<Json> table = new ArrayList<>();
    private final Map<String, Integer> indexes = new HashMap<>();

    /** The keys are weak, since a binding keeps its whole batch of files in memory. */
    private final Map<ITypeBinding, String> uris = new WeakHashMap<>();

    int indexOf(IBinding given, CompilationUnit unit) {
        IBinding binding = declarationOf(given);
        ITypeBinding owner = ownerOf(binding);
        // Two projects may each have a class of the same name, and a local class has no stable name.
        String key =
            unit.getJavaElement().getJavaProject().getElementName() +
            binding.getKey() +
            (isLocal(owner) ? startOf(binding, unit) : "");
        Integer known = indexes.get(key);
        if (known != null) {
            return known;
        }
        Json data = new Json().with("name", binding.getName()).with("modifiers", binding.getModifiers());
        int index = table.size();
        indexes.put(key, index);
        table.add(data);
        if (isLocal(owner)) {
            data.with("uri", JDTUtils.toUri(unit.getTypeRoot())).with("start", startOf(binding, unit));
        } else {
            data.with("uri", uris.computeIfAbsent(owner, Bindings::uriOf)).with("type", owner.getQualifiedName());
        }
        if (binding instanceof IMethodBinding method) {
            IMethodBinding function = owner == null ? null : owner.getFunctionalInterfaceMethod();
            data.with("kind", method.isConstructor() ? "constructor" : "method")
                .with("result", method.getReturnType().getErasure().getQualifiedName())
                .with("isVarargs", method.isVarargs() ? true : null)
                .with("isFunction", function != null && function.getMethodDeclaration() == method ? true : null)
                .with(
                    "parameters",
                    Arrays.stream(method.getParameterTypes())
                        .map(each -> each.getErasure().getQualifiedName())
                        .toList()
                )
                .with("written", owner == null || owner.isFromSource() ? null : writtenParameters(method))
                .with(
                    "overrides",
                    overriddenBy(method)
                        .stream()
                        .map(each -> indexOf(each, unit))
                        .toList()
                );
        } else {
            data.with("isInterface", binding instanceof ITypeBinding type && type.isInterface() ? true : null);
            data.with("kind", owner == null ? "variable" : binding instanceof ITypeBinding ? "type" : "field");
        }
        return index;
    }

    /** The parameter types as a source would declare them, without type arguments. */
    private static String writtenParameters(IMethodBinding method) {
        String list = Arrays.stream(method.getParameterTypes())
            .map(each -> each.getName().replaceAll("<.*>", ""))
            .collect(Collectors.joining(", "));
        return method.isVarargs() ? list.replaceAll("\\[]$", "...") : list;
    }

    private static String uriOf(ITypeBinding type) {
        return type.getJavaElement() instanceof IType found ? JDTUtils.toUri(found.getTypeRoot()) : null;
    }

    static IBinding declarationOf(IBinding binding) {
        if (binding instanceof ITypeBinding type) {
            return (type.isArray() ? type.getElementType() : type).getTypeDeclaration();
        }
        if (binding instanceof IVariableBinding variable) {
            return variable.getVariableDeclaration();
        }
        return binding instanceof IMethodBinding method ? method.getMethodDeclaration() : binding;
    }

    /** The type itself, then all that it extends and implements. For a type variable, those of its bounds. */
    static Set<ITypeBinding> lineOf(ITypeBinding type) {
        Set<ITypeBinding> line = new LinkedHashSet<>();
        addLine(type, line);
        return line;
    }

    static List<String> namesOfLine(ITypeBinding type) {
        return lineOf(type)
            .stream()
            .map(each -> each.getErasure().getQualifiedName())
            .distinct()
            .toList();
    }

    private static void addLine(ITypeBinding type, Set<ITypeBinding> line) {
        if (type == null || !line.add(type)) {
            return;
        }
        addLine(type.getSuperclass(), line);
        Arrays.stream(type.getInterfaces()).forEach(each -> addLine(each, line));
        Arrays.stream(type.getTypeBounds()).forEach(each -> addLine(each, line));
    }

    static boolean isVirtual(IMethodBinding method) {
        return !method.isConstructor() && (method.getModifiers() & (Modifier.STATIC | Modifier.PRIVATE)) == 0;
    }

    private static List<IMethodBinding> overriddenBy(IMethodBinding method) {
        return lineOf(isVirtual(method) ? method.getDeclaringClass() : null)
            .stream()
            .skip(1)
            .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
            .filter(other -> other.getName().equals(method.getName()) && isVirtual(other) && method.overrides(other))
            .toList();
    }

    /** Null for a local variable, a parameter and a type variable. */
    private static ITypeBinding ownerOf(IBinding binding) {
        if (binding instanceof ITypeBinding type) {
            return type.isTypeVariable() ? null : type;
        }
        ITypeBinding owner =
            binding instanceof IMethodBinding method
                ? method.getDeclaringClass()
                : ((IVariableBinding) binding).getDeclaringClass();
        return owner == null ? null : owner.getTypeDeclaration();
    }

    private static boolean isLocal(ITypeBinding owner) {
        return owner == null || owner.getQualifiedName().isEmpty();
    }

    /**
     * The offset of a declaration's name. An implicit member, such as a local record's accessor, takes that of its
     * field or its type.
     */
    private static int startOf(IBinding binding, CompilationUnit unit) {
        ASTNode node = unit.findDeclaringNode(binding);
        if (node == null && binding instanceof IMethodBinding method) {
            ITypeBinding owner = method.getDeclaringClass();
            return startOf(
                Arrays.stream(owner.getDeclaredFields())
                    .filter(field -> field.getName().equals(method.getName()))
                    .map(IBinding.class::cast)
                    .findFirst()
                    .orElse(owner),
                unit
            );
        }
        ASTNode name = switch (node) {
            case null -> null;
            case VariableDeclaration variable -> variable.getName();
            case MethodDeclaration method -> method.getName();
            case AbstractTypeDeclaration type -> type.getName();
            case TypeParameter parameter -> parameter.getName();
            default -> node;
        };
        return name == null ? -1 : name.getStartPosition();
    }
}
