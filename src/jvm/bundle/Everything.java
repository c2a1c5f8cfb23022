package javalspmcp;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.CompilationUnit;
import org.eclipse.jdt.core.dom.Expression;
import org.eclipse.jdt.core.dom.ITypeBinding;

/** One fact for each file, with what several other questions would say of it for any name. The daemon stores it. */
final class Everything extends Collector {

    private final Bindings bindings;
    private final Set<ITypeBinding> seen = new HashSet<>();

    /** The simple names of the top-level types that the file's expressions lead to, whether it spells them or not. */
    private Set<String> reached;

    Everything(Bindings bindings, List<Json> facts) {
        super(facts, true);
        this.bindings = bindings;
    }

    @Override
    void collect(int index, CompilationUnit bound) {
        List<Json> names = new ArrayList<>();
        List<Json> implementers = new ArrayList<>();
        List<Json> supertypes = new ArrayList<>();
        reached = new TreeSet<>();
        try {
            super.collect(index, bound);
            new Names(null, false, bindings, names).collect(index, bound);
            new Implementers(null, null, bindings, implementers).collect(index, bound);
            new Supertypes(bindings, supertypes).collect(index, bound);
        } finally {
            seen.clear();
        }
        // A new source could supply one of these.
        reached.addAll(missingClasses);
        Json answers = new Json().with("names", names).with("implementers", implementers);
        note(0, 0).with("reached", reached).with("answers", answers.with("supertypes", supertypes));
    }

    @Override
    public void preVisit(ASTNode node) {
        if (node instanceof Expression expression) {
            reach(expression.resolveTypeBinding());
        }
    }

    private void reach(ITypeBinding type) {
        if (type == null || type.isPrimitive() || !seen.add(type)) {
            return;
        }
        ITypeBinding erased = type.getErasure();
        if (erased != null && erased.isTopLevel()) {
            reached.add(erased.getName());
        }
        // A generic type's supertypes are taken from its declaration, since those of its instances may never end.
        List<ITypeBinding> next = new ArrayList<>(Arrays.asList(erased, type.getElementType(), type.getBound()));
        next.addAll(Arrays.asList(type.getTypeArguments()));
        Arrays.stream(type.getTypeBounds()).forEach(bound -> next.add(bound.getErasure()));
        ITypeBinding declared = type.getTypeDeclaration();
        next.addAll(Arrays.asList(declared.getDeclaringClass(), declared.getSuperclass()));
        next.addAll(Arrays.asList(declared.getInterfaces()));
        next.forEach(this::reach);
    }
}
