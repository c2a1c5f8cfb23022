package javalspmcp;

import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.Annotation;
import org.eclipse.jdt.core.dom.IBinding;
import org.eclipse.jdt.core.dom.IMethodBinding;
import org.eclipse.jdt.core.dom.IPackageBinding;
import org.eclipse.jdt.core.dom.ITypeBinding;
import org.eclipse.jdt.core.dom.IVariableBinding;
import org.eclipse.jdt.core.dom.MethodInvocation;
import org.eclipse.jdt.core.dom.Modifier;
import org.eclipse.jdt.core.dom.QualifiedName;
import org.eclipse.jdt.core.dom.SimpleName;
import org.eclipse.jdt.core.dom.SimpleType;
import org.eclipse.jdt.core.dom.TagElement;
import org.eclipse.jdt.internal.corext.dom.ScopeAnalyzer;

/** How the compiler looks a simple name up, and where it finds it. */
final class Lookups {

    private Lookups() {}

    static boolean comesFrom(SimpleName use, IBinding source, boolean isStatic) {
        IBinding binding = use.resolveBinding();
        if (isUnresolved(use) || source == null) {
            return isStatic || spaceOf(use) != ScopeAnalyzer.METHODS;
        }
        if (!isImportable(binding) || !(isStatic || binding instanceof ITypeBinding)) {
            return false;
        }
        if (source instanceof ITypeBinding type) {
            return belongsTo(binding, type);
        }
        return Bindings.declarationOf(binding) instanceof ITypeBinding type && source.isEqualTo(type.getPackage());
    }

    static boolean isImportable(IBinding binding) {
        return binding instanceof ITypeBinding type
            ? !type.isTypeVariable()
            : Modifier.isStatic(binding.getModifiers());
    }

    /** Whether it is the type, or a member that the type declares or inherits. */
    static boolean belongsTo(IBinding binding, ITypeBinding type) {
        IBinding declared = Bindings.declarationOf(binding);
        ITypeBinding owner = switch (declared) {
            case IMethodBinding method -> method.getDeclaringClass();
            case IVariableBinding field -> field.getDeclaringClass();
            case ITypeBinding nested -> nested.getDeclaringClass();
            default -> null;
        };
        return (
            declared.isEqualTo(type.getTypeDeclaration()) ||
            (owner != null && Bindings.namesOfLine(type).contains(owner.getErasure().getQualifiedName()))
        );
    }

    static boolean isUnresolved(SimpleName name) {
        IBinding binding = name.resolveBinding();
        return binding == null || binding.isRecovered() || binding instanceof IPackageBinding;
    }

    /**
     * Only a qualifier can be a package. Elsewhere, the compiler takes any name that it cannot resolve for a package.
     */
    static boolean isPackage(SimpleName name) {
        return name.getParent() instanceof QualifiedName && name.resolveBinding() instanceof IPackageBinding;
    }

    /** Whether a name is unqualified, and so is looked up in the scope around it. */
    static boolean isBare(SimpleName name) {
        ASTNode parent = name.getParent();
        return switch (name.getLocationInParent().getId()) {
            case "name" -> parent instanceof SimpleType type
                ? !type.isVar()
                : parent instanceof MethodInvocation call && call.getExpression() == null;
            case "label", "typeName" -> parent instanceof Annotation;
            // In Javadoc, the name of a parameter is no use of anything.
            case "fragments" -> !(parent instanceof TagElement tag && "@param".equals(tag.getTagName()));
            default -> true;
        };
    }

    static int spaceOf(SimpleName name) {
        if (name.getLocationInParent() == MethodInvocation.NAME_PROPERTY) {
            return ScopeAnalyzer.METHODS;
        }
        return name.resolveBinding() instanceof IVariableBinding
            ? ScopeAnalyzer.VARIABLES
            : ScopeAnalyzer.TYPES | ScopeAnalyzer.VARIABLES;
    }
}
