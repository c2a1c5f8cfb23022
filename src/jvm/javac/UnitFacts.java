package javalspmcp;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreeScanner;
import com.sun.tools.javac.api.JavacTaskImpl;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.CompletionFailure;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.Types;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.TreeInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import javax.lang.model.element.NestingKind;
import javax.lang.model.type.TypeKind;

/**
 * What one analyzed source file declares, and what it depends on. Class files would not show a dependency on a
 * constant, since javac inlines those.
 */
final class UnitFacts extends TreeScanner<Void, Void> {

    /** The classes that other files can name, and a module's descriptor. */
    final List<ClassSymbol> declared = new ArrayList<>();

    private final Types types;
    private final List<Api> apis = new ArrayList<>();
    private final Set<Object> names = new HashSet<>();
    private final Set<Object> annotations = new HashSet<>();
    private final Set<ClassSymbol> uses = new HashSet<>();
    private final Set<Object> supertypes = new HashSet<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    UnitFacts(JavacTaskImpl task, CompilationUnitTree unit, boolean readsComments) throws IOException {
        types = Types.instance(task.getContext());
        scan(unit, null);
        if (readsComments) {
            Collections.addAll(
                names,
                (Object[]) unit.getSourceFile().getCharContent(true).toString().split("\\P{javaJavaIdentifierPart}+")
            );
        }
    }

    Json data() {
        return new Json()
            .with("classes", apis.stream().map(Api::data).collect(Collectors.toList()))
            .with("isUnsound", apis.stream().anyMatch(Api::isUnsound))
            .with(
                "uses",
                words(
                    uses
                        .stream()
                        .map(each -> each.flatname)
                        .filter(name -> !name.toString().startsWith("java."))
                        .collect(Collectors.toSet())
                )
            )
            .with("supertypes", words(supertypes))
            .with("names", words(names))
            .with("annotations", annotations);
    }

    /** With a space on both sides of each, to be searched as one text. */
    private static String words(Set<?> words) {
        return words
            .stream()
            .map(Object::toString)
            .collect(Collectors.joining(" ", " ", " "));
    }

    @Override
    public Void scan(Tree node, Void unused) {
        if (node == null) {
            return null;
        }
        JCTree tree = (JCTree) node;
        try {
            note(tree.type);
            note(
                tree instanceof JCTree.JCNewClass
                    ? ((JCTree.JCNewClass) tree).constructor
                    : tree instanceof JCTree.JCMemberReference
                      ? ((JCTree.JCMemberReference) tree).sym
                      : TreeInfo.symbol(tree)
            );
        } catch (CompletionFailure notOnTheClassPath) {
            names.add(notOnTheClassPath.sym.name);
        }
        if (node instanceof IdentifierTree) {
            names.add(((IdentifierTree) node).getName());
        } else if (node instanceof MemberSelectTree) {
            // An import on demand is known by its whole text.
            names.add(
                ((MemberSelectTree) node).getIdentifier().contentEquals("*")
                    ? node
                    : ((MemberSelectTree) node).getIdentifier()
            );
        } else if (node instanceof MemberReferenceTree) {
            names.add(((MemberReferenceTree) node).getName());
        } else if (node instanceof AnnotationTree && tree.type != null) {
            annotations.add(tree.type.tsym.getQualifiedName());
        } else if (node instanceof ClassTree && ((JCTree.JCClassDecl) tree).sym != null) {
            declare(((JCTree.JCClassDecl) tree).sym);
        } else if (node.getKind().name().equals("MODULE")) {
            declareModule(TreeInfo.symbolFor(tree), tree);
        }
        return super.scan(node, unused);
    }

    private void declare(ClassSymbol symbol) {
        if (symbol.type.getKind() == TypeKind.ERROR) {
            return;
        }
        try {
            types.closure(symbol.type).forEach(type -> supertypes.add(type.tsym.flatName()));
        } catch (CompletionFailure notOnTheClassPath) {
            names.add(notOnTheClassPath.sym.name);
        }
        if (symbol.getNestingKind() == NestingKind.TOP_LEVEL || declared.contains(symbol.owner)) {
            declared.add(symbol);
            apis.add(new Api(symbol));
        }
    }

    private void declareModule(Symbol module, JCTree tree) {
        apis.add(new Api(tree.toString()));
        try {
            if (module != null) {
                declared.add((ClassSymbol) module.getClass().getField("module_info").get(module));
            }
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }

    /** Which method a call means depends on the parameter types of its overloads too. */
    private void note(Symbol symbol) {
        if (symbol == null || symbol.name == null || !seen.add(symbol)) {
            return;
        }
        names.add(symbol.name);
        if (symbol.owner instanceof ClassSymbol) {
            note(symbol.owner.type);
            if (symbol instanceof MethodSymbol && !symbol.owner.flatName().toString().startsWith("java.")) {
                symbol.owner
                    .getEnclosedElements()
                    .stream()
                    .filter(other -> other.name == symbol.name)
                    .forEach(other -> note(other.type));
            }
        }
    }

    private void note(Type type) {
        TypeParts.each(type, seen, part -> {
            if (
                part.getKind() == TypeKind.DECLARED &&
                part.tsym instanceof ClassSymbol &&
                uses.add((ClassSymbol) part.tsym)
            ) {
                note(types.supertype(part.tsym.type));
                types.interfaces(part.tsym.type).forEach(this::note);
            }
        });
    }
}
