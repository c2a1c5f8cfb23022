package javalspmcp;

import com.sun.tools.javac.code.Type;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Consumer;
import javax.lang.model.type.TypeKind;

/** Takes a type apart: its arguments, bounds and elements, or all that a method takes, returns and throws. */
final class TypeParts {

    private TypeParts() {}

    static void each(Type type, Set<Object> seen, Consumer<Type> action) {
        if (type == null || !seen.add(type)) {
            return;
        }
        action.accept(type);
        Consumer<Type> next = part -> each(part, seen, action);
        if (type instanceof Type.ErrorType) {
            return;
        } else if (type instanceof Type.ArrayType) {
            next.accept(((Type.ArrayType) type).elemtype);
        } else if (type instanceof Type.WildcardType) {
            next.accept(((Type.WildcardType) type).type);
        } else if (type instanceof Type.TypeVar) {
            next.accept(type.getUpperBound());
        } else if (type instanceof Type.IntersectionClassType) {
            ((Type.IntersectionClassType) type).getComponents().forEach(next);
        } else if (type instanceof Type.ClassType) {
            type.getTypeArguments().forEach(next);
        } else if (type instanceof Type.MethodType || type instanceof Type.ForAll) {
            type.getTypeArguments().forEach(next);
            type.getParameterTypes().forEach(next);
            type.getThrownTypes().forEach(next);
            next.accept(type.getReturnType());
        }
    }

    static boolean hasError(Type type) {
        boolean[] found = { false };
        each(
            type,
            Collections.newSetFromMap(new IdentityHashMap<>()),
            part -> found[0] |= part.getKind() == TypeKind.ERROR
        );
        return found[0];
    }
}
