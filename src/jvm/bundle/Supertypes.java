package javalspmcp;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.AbstractTypeDeclaration;
import org.eclipse.jdt.core.dom.ITypeBinding;

/** For each named type, that type and all above it, each with its direct supertypes. The type itself comes first. */
final class Supertypes extends Collector {

    private final Bindings bindings;

    Supertypes(Bindings bindings, List<Json> facts) {
        super(facts, false);
        this.bindings = bindings;
    }

    @Override
    public void preVisit(ASTNode node) {
        if (!(node instanceof AbstractTypeDeclaration declared)) {
            return;
        }
        for (ITypeBinding type : Bindings.lineOf(declared.resolveBinding())) {
            List<ITypeBinding> direct = new ArrayList<>(Arrays.asList(type.getInterfaces()));
            if (type.getSuperclass() != null) {
                direct.add(type.getSuperclass());
            }
            for (ITypeBinding above : direct) {
                note(declared.getName())
                    .with("binding", bindings.indexOf(type, unit))
                    .with("supertype", bindings.indexOf(above, unit));
            }
        }
    }
}
