package javalspmcp;

import java.util.Arrays;
import java.util.List;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.AbstractTypeDeclaration;
import org.eclipse.jdt.core.dom.AnonymousClassDeclaration;
import org.eclipse.jdt.core.dom.ClassInstanceCreation;
import org.eclipse.jdt.core.dom.EnumConstantDeclaration;
import org.eclipse.jdt.core.dom.Expression;
import org.eclipse.jdt.core.dom.IMethodBinding;
import org.eclipse.jdt.core.dom.ITypeBinding;
import org.eclipse.jdt.core.dom.LambdaExpression;
import org.eclipse.jdt.core.dom.MethodReference;
import org.eclipse.jdt.core.dom.Modifier;

/**
 * Finds the classes, lambdas and method references that implement a type of a given name. If a method is named too, it
 * finds the implementation of that method in each of them.
 */
final class Implementers extends Collector {

    /** Both are null for all types and methods. Each fact then has the names that it answers as its `key`. */
    private final String typeName;

    private final List<String> methodName;
    private final Bindings bindings;

    Implementers(String typeName, List<String> methodName, Bindings bindings, List<Json> facts) {
        super(facts, false);
        this.typeName = typeName;
        this.methodName = methodName;
        this.bindings = bindings;
    }

    @Override
    public void preVisit(ASTNode node) {
        if (node instanceof AbstractTypeDeclaration type) {
            noteClass(type.getName(), type.resolveBinding());
        } else if (node instanceof AnonymousClassDeclaration body) {
            ASTNode name =
                body.getParent() instanceof ClassInstanceCreation creation
                    ? creation.getType()
                    : ((EnumConstantDeclaration) body.getParent()).getName();
            noteClass(name, body.resolveBinding());
        } else if (node instanceof LambdaExpression || node instanceof MethodReference) {
            noteFunction(node, ((Expression) node).resolveTypeBinding());
        }
    }

    private List<ITypeBinding> wantedAbove(ITypeBinding type) {
        return Bindings.lineOf(type)
            .stream()
            .filter(each -> typeName == null || each.getErasure().getName().equals(typeName))
            .toList();
    }

    private List<IMethodBinding> methodsOf(ITypeBinding type) {
        return Arrays.stream(type.getDeclaredMethods())
            .filter(each -> (methodName == null || methodName.contains(each.getName())) && Bindings.isVirtual(each))
            .toList();
    }

    private boolean wantsTypes() {
        return methodName == null || methodName.isEmpty();
    }

    private void noteClass(ASTNode name, ITypeBinding type) {
        for (ITypeBinding above : wantedAbove(type)) {
            if (above != type && wantsTypes()) {
                boolean isDirect = type.getSuperclass() == above || Arrays.asList(type.getInterfaces()).contains(above);
                note(name, "class", above, null).with("isDirect", isDirect);
            }
            for (IMethodBinding wanted : above == type ? List.<IMethodBinding>of() : methodsOf(above)) {
                IMethodBinding own = standIn(type, wanted);
                if (own != null) {
                    note(name, "method", above, wanted).with("method", bindings.indexOf(own, unit));
                }
            }
        }
    }

    /**
     * The method that implements `wanted` in a class. For an interface's method, it may be inherited from a superclass
     * that does not implement the interface.
     */
    private IMethodBinding standIn(ITypeBinding type, IMethodBinding wanted) {
        for (
            ITypeBinding owner = type;
            owner != null;
            owner = wanted.getDeclaringClass().isInterface() ? owner.getSuperclass() : null
        ) {
            for (IMethodBinding method : owner.getDeclaredMethods()) {
                if (!method.getName().equals(wanted.getName()) || !Bindings.isVirtual(method)) {
                    continue;
                }
                boolean isInherited =
                    owner != type && !Modifier.isAbstract(method.getModifiers()) && fits(method, wanted);
                if (owner == type ? method.overrides(wanted) : isInherited) {
                    return method;
                }
            }
        }
        return null;
    }

    /**
     * JDT's `isSubsignature` compares the methods as they are declared. Two generic supertypes may agree only in the
     * class that gives them their type arguments.
     */
    private static boolean fits(IMethodBinding method, IMethodBinding wanted) {
        return method.isSubsignature(wanted) || Names.erased(method).equals(Names.erased(wanted));
    }

    private void noteFunction(ASTNode node, ITypeBinding type) {
        IMethodBinding function =
            type == null
                ? null
                : Bindings.lineOf(type)
                      .stream()
                      .map(ITypeBinding::getFunctionalInterfaceMethod)
                      .filter(each -> each != null)
                      .findFirst()
                      .orElse(null);
        for (ITypeBinding above : function == null ? List.<ITypeBinding>of() : wantedAbove(type)) {
            if (wantsTypes()) {
                note(node, "lambda", above, null);
            }
            for (IMethodBinding wanted : methodsOf(above)) {
                if (
                    function.getMethodDeclaration() == wanted.getMethodDeclaration() ||
                    (function.getName().equals(wanted.getName()) && fits(function, wanted))
                ) {
                    note(node, "lambda", above, wanted);
                }
            }
        }
    }

    private Json note(ASTNode node, String kind, ITypeBinding type, IMethodBinding method) {
        String key = type.getErasure().getName() + "#" + (method == null ? "" : method.getName());
        return note(node)
            .with("kind", kind)
            .with("binding", bindings.indexOf(method == null ? type : method, unit))
            .with("key", typeName == null ? key : null);
    }
}
