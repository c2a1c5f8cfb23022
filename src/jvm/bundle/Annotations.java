package javalspmcp;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.Annotation;
import org.eclipse.jdt.core.dom.ArrayInitializer;
import org.eclipse.jdt.core.dom.Expression;
import org.eclipse.jdt.core.dom.IAnnotationBinding;
import org.eclipse.jdt.core.dom.IMemberValuePairBinding;
import org.eclipse.jdt.core.dom.ITypeBinding;
import org.eclipse.jdt.core.dom.IVariableBinding;
import org.eclipse.jdt.core.dom.MemberValuePair;
import org.eclipse.jdt.core.dom.Name;
import org.eclipse.jdt.core.dom.NormalAnnotation;
import org.eclipse.jdt.core.dom.SingleMemberAnnotation;
import org.eclipse.jdt.core.dom.TypeLiteral;

/** Describes annotations with their constants evaluated, from source or from class files. */
final class Annotations {

    /** Gets each annotation type, and each class that a value names. */
    private final Consumer<ITypeBinding> onType;

    Annotations(Consumer<ITypeBinding> onType) {
        this.onType = onType;
    }

    /** The annotations among a declaration's modifiers, with their places. */
    List<Json> written(List<?> modifiers) {
        List<Json> found = new ArrayList<>();
        for (Object modifier : modifiers) {
            if (modifier instanceof Annotation annotation) {
                found.add(of(annotation));
            }
        }
        return found;
    }

    List<Json> bound(IAnnotationBinding[] annotations) {
        return Arrays.stream(annotations)
            .filter(each -> each != null && each.getAnnotationType() != null)
            .map(this::of)
            .toList();
    }

    private Json of(Annotation annotation) {
        ITypeBinding type = annotation.resolveTypeBinding();
        Json values = new Json();
        Json spans = new Json();
        if (annotation instanceof SingleMemberAnnotation single) {
            values.with("value", valueOf(single.getValue()));
            spans.with("value", spanOf(single.getValue()));
        } else if (annotation instanceof NormalAnnotation normal) {
            for (Object each : normal.values()) {
                MemberValuePair pair = (MemberValuePair) each;
                values.with(pair.getName().getIdentifier(), valueOf(pair.getValue()));
                spans.with(pair.getName().getIdentifier(), spanOf(pair.getValue()));
            }
        }
        return new Json()
            .with("type", type == null ? annotation.getTypeName().getFullyQualifiedName() : named(type))
            .with("values", values)
            .with("spans", spans)
            .with("start", annotation.getStartPosition());
    }

    private Json of(IAnnotationBinding annotation) {
        Json values = new Json();
        for (IMemberValuePairBinding pair : annotation.getDeclaredMemberValuePairs()) {
            values.with(pair.getName(), boundValue(pair.getValue()));
        }
        return new Json().with("type", named(annotation.getAnnotationType())).with("values", values);
    }

    static List<Integer> spanOf(ASTNode node) {
        return List.of(node.getStartPosition(), node.getStartPosition() + node.getLength());
    }

    /** The value of a constant expression, a class literal or an enum constant. Null for any other expression. */
    Object constantOf(Expression expression) {
        Object value = expression.resolveConstantExpressionValue();
        if (expression instanceof TypeLiteral literal) {
            value = literal.getType().resolveBinding();
        } else if (expression instanceof Name name && name.resolveBinding() instanceof IVariableBinding variable) {
            value = variable.isEnumConstant() ? variable : value;
        }
        return value == null ? null : boundValue(value);
    }

    private Object valueOf(Expression expression) {
        if (expression instanceof ArrayInitializer array) {
            List<?> items = array.expressions();
            return items
                .stream()
                .map(each -> valueOf((Expression) each))
                .toList();
        }
        Object value = expression instanceof Annotation nested ? of(nested) : constantOf(expression);
        return value == null ? new Json().with("unresolved", expression.toString()) : value;
    }

    Object boundValue(Object value) {
        if (value instanceof Object[] items) {
            return Arrays.stream(items).map(this::boundValue).toList();
        } else if (value instanceof IAnnotationBinding nested) {
            return of(nested);
        } else if (value instanceof ITypeBinding type) {
            return new Json().with("class", named(type));
        } else if (value instanceof IVariableBinding constant) {
            return new Json().with("constant", constant.getName());
        } else if (value instanceof Number number && !Double.isFinite(number.doubleValue())) {
            // JSON has no infinity.
            return number.toString();
        }
        return value == null ? new Json().with("unresolved", "?") : value;
    }

    private String named(ITypeBinding type) {
        onType.accept(type);
        return type.getErasure().getQualifiedName();
    }
}
