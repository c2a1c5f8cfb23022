package javalspmcp;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.eclipse.jdt.core.dom.IMethodBinding;
import org.eclipse.jdt.core.dom.ITypeBinding;
import org.eclipse.jdt.core.dom.IVariableBinding;

/**
 * Describes types and members from their bindings alone. It also describes, once each, the library types that give them
 * their meaning: annotations, supertypes, the classes that annotations name, and what annotated members return.
 */
final class Signatures {

    final List<Json> libraries = new ArrayList<>();
    final Annotations annotations = new Annotations(this::refer);
    private final Set<String> described = new HashSet<>();

    /** `a.Box<#T,+a.B[]>`, where `#` marks a type variable, and `+` and `-` the bound of a wildcard. */
    static String textOf(ITypeBinding type) {
        if (type == null) {
            return "?";
        }
        if (type.isCapture()) {
            return textOf(type.getWildcard());
        }
        if (type.isArray()) {
            return textOf(type.getComponentType()) + "[]";
        }
        if (type.isTypeVariable()) {
            return "#" + type.getName();
        }
        if (type.isWildcardType()) {
            return type.getBound() == null ? "?" : (type.isUpperbound() ? "+" : "-") + textOf(type.getBound());
        }
        String name = type.getErasure().getQualifiedName();
        ITypeBinding[] arguments = type.getTypeArguments();
        return arguments.length == 0
            ? name
            : Arrays.stream(arguments).map(Signatures::textOf).collect(Collectors.joining(",", name + "<", ">"));
    }

    void refer(ITypeBinding given) {
        ITypeBinding type = given.getErasure().getTypeDeclaration();
        String name = type.getQualifiedName();
        if (type.isFromSource() || type.isPrimitive() || type.isArray() || !described.add(name)) {
            return;
        }
        List<Json> members = new ArrayList<>();
        if (!name.startsWith("java.")) {
            Arrays.stream(type.getDeclaredFields())
                .filter(field -> field.getAnnotations().length > 0)
                .forEach(field -> members.add(of(field)));
            Arrays.stream(type.getDeclaredMethods())
                .filter(method -> type.isAnnotation() || method.isConstructor() || method.getAnnotations().length > 0)
                .forEach(method -> members.add(of(method)));
        }
        libraries.add(of(type).with("annotations", annotations.bound(type.getAnnotations())).with("members", members));
    }

    /** All but its annotations and members. */
    Json of(ITypeBinding type) {
        List<ITypeBinding> above = Bindings.lineOf(type)
            .stream()
            .skip(1)
            .filter(each -> !each.getQualifiedName().equals("java.lang.Object"))
            .toList();
        above.forEach(this::refer);
        String kind = type.isRecord() ? "record" : type.isEnum() ? "enum" : type.isInterface() ? "interface" : "class";
        return new Json()
            .with("name", type.getQualifiedName())
            .with("kind", type.isAnnotation() ? "annotation" : kind)
            .with("modifiers", type.getModifiers())
            .with("outer", type.isMember() ? textOf(type.getDeclaringClass().getErasure()) : null)
            .with("variables", Arrays.stream(type.getTypeParameters()).map(ITypeBinding::getName).toList())
            .with("superclass", type.getSuperclass() == null ? null : textOf(type.getSuperclass().getErasure()))
            .with("interfaces", Arrays.stream(type.getInterfaces()).map(each -> textOf(each.getErasure())).toList())
            .with("supertypes", above.stream().map(Signatures::textOf).toList());
    }

    Json of(IVariableBinding field) {
        if (field.getAnnotations().length > 0 && field.getDeclaringClass().isFromSource()) {
            referWithArguments(field.getType());
        }
        Object constant = field.getConstantValue();
        return new Json()
            .with("kind", "field")
            .with("name", field.getName())
            .with("modifiers", field.getModifiers())
            .with("type", textOf(field.getType()))
            .with("constant", constant == null ? null : constant.toString())
            .with("annotations", annotations.bound(field.getAnnotations()));
    }

    Json of(IMethodBinding method) {
        if (method.getAnnotations().length > 0 && method.getDeclaringClass().isFromSource()) {
            referWithArguments(method.getReturnType());
        }
        Object standard = method.isAnnotationMember() ? method.getDefaultValue() : null;
        return new Json()
            .with("kind", method.isConstructor() ? "constructor" : "method")
            .with("name", method.getName())
            .with("modifiers", method.getModifiers())
            .with("type", textOf(method.getReturnType()))
            .with("standard", standard == null ? null : annotations.boundValue(standard))
            .with("annotations", annotations.bound(method.getAnnotations()))
            .with("parameters", parametersOf(method));
    }

    List<Json> parametersOf(IMethodBinding method) {
        ITypeBinding[] types = method.getParameterTypes();
        String[] names = method.getParameterNames();
        List<Json> parameters = new ArrayList<>();
        for (int index = 0; index < types.length; index++) {
            parameters.add(
                new Json()
                    .with("name", names != null && index < names.length ? names[index] : "")
                    .with("type", textOf(types[index]))
                    .with("annotations", annotations.bound(method.getParameterAnnotations(index)))
            );
        }
        return parameters;
    }

    private void referWithArguments(ITypeBinding type) {
        if (type != null && !type.isTypeVariable() && !type.isWildcardType()) {
            refer(type);
            Arrays.stream(type.getTypeArguments()).forEach(this::referWithArguments);
        }
    }
}
