package javalspmcp;

import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import com.sun.tools.javac.code.Type;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;

/**
 * Digests of the parts of a class that other files can depend on. A member's digest matters to code that names the
 * member. The "shape" covers the rest, such as modifiers and supertypes, and matters to all code that uses the class.
 */
final class Api {

    private final String name;
    private final StringBuilder shape = new StringBuilder();
    private final Map<String, String> members = new TreeMap<>();
    private final List<Object> supertypes = new ArrayList<>();
    private boolean isAbstract;
    private boolean isUnsound;

    Api(String moduleDeclaration) {
        name = "module-info";
        shape.append(moduleDeclaration);
    }

    Api(ClassSymbol symbol) {
        name = symbol.flatname.toString();
        shape.append(describe(symbol)).append(text(symbol.getSuperclass())).append(permitted(symbol));
        symbol.getInterfaces().forEach(type -> shape.append(text(type)));
        isAbstract = symbol.getModifiers().contains(Modifier.ABSTRACT);
        symbol.getInterfaces().prepend(symbol.getSuperclass()).forEach(type -> {
            if (type.tsym != null && !type.tsym.flatName().toString().startsWith("java.")) {
                supertypes.add(type.tsym.flatName());
            }
        });
        for (Symbol member : symbol.getEnclosedElements()) {
            String description = describe(member);
            members.merge(member.name.toString(), description, String::concat);
            // Switches, patterns, lambdas and annotations depend on these without naming them.
            if (
                member.getKind() == ElementKind.ENUM_CONSTANT ||
                member.getKind().name().equals("RECORD_COMPONENT") ||
                (symbol.isInterface() && member.getModifiers().contains(Modifier.ABSTRACT))
            ) {
                shape.append(description);
            }
        }
        members.replaceAll((member, description) -> digest(description));
    }

    /** Whether it holds a type that could not be resolved, which no class file can express. */
    boolean isUnsound() {
        return isUnsound;
    }

    Object data() {
        return new Json()
            .with("name", name)
            .with("shape", digest(shape.toString()))
            .with("members", members)
            .with("supertypes", supertypes)
            .with("isAbstract", isAbstract);
    }

    private String describe(Symbol symbol) {
        StringBuilder text = new StringBuilder()
            .append(symbol.getKind())
            .append(symbol.getModifiers())
            .append(symbol.name);
        text.append(symbol.flags() & (Flags.VARARGS | Flags.DEPRECATED)).append(symbol.getAnnotationMirrors());
        text.append(text(symbol.type));
        symbol.type.getTypeArguments().forEach(variable -> text.append(text(variable.getUpperBound())));
        if (symbol instanceof VarSymbol) {
            text.append('=').append(((VarSymbol) symbol).getConstValue());
        } else if (symbol instanceof MethodSymbol) {
            MethodSymbol method = (MethodSymbol) symbol;
            text.append(method.getThrownTypes()).append(method.getDefaultValue());
            method.getParameters().forEach(each -> text.append(each.name).append(each.getAnnotationMirrors()));
        }
        return text.append(';').toString();
    }

    private String text(Type type) {
        boolean hasError = TypeParts.hasError(type);
        isUnsound |= hasError;
        return (hasError ? "?" : " ") + type;
    }

    /** Sealed classes came with Java 15. */
    private static Object permitted(ClassSymbol symbol) {
        try {
            return ClassSymbol.class.getMethod("getPermittedSubclasses").invoke(symbol);
        } catch (ReflectiveOperationException olderJdk) {
            return "";
        }
    }

    private static String digest(String text) {
        return Long.toString(
            UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).getLeastSignificantBits(),
            36
        );
    }
}
