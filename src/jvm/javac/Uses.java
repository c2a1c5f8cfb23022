package javalspmcp;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import com.sun.tools.javac.api.JavacTaskImpl;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.CompletionFailure;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.Types;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.TreeInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.type.TypeKind;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/**
 * The places at which analyzed files use the types and members of jars, and those for which javac warns of a
 * deprecation. src/compile/facts.ts has the type of the answer.
 */
final class Uses extends TreeScanner<Void, Tree> {

    private final Types types;
    private final List<Json> members = new ArrayList<>();
    private final Map<Symbol, Integer> numbers = new HashMap<>();
    private final Map<ClassSymbol, String> jars = new HashMap<>();
    private final Trees trees;
    private JCTree.JCCompilationUnit unit;
    private String text;
    private Set<List<Object>> found;

    Uses(JavacTaskImpl task) {
        types = Types.instance(task.getContext());
        trees = Trees.instance(task);
    }

    Json of(Map<String, CompilationUnitTree> units, List<Diagnostic<? extends JavaFileObject>> diagnostics)
        throws IOException {
        Map<String, Set<List<Object>>> byFile = new LinkedHashMap<>();
        for (Map.Entry<String, CompilationUnitTree> each : units.entrySet()) {
            unit = (JCTree.JCCompilationUnit) each.getValue();
            text = unit.getSourceFile().getCharContent(true).toString();
            found = new LinkedHashSet<>();
            byFile.put(each.getKey(), found);
            scan(unit, unit);
        }
        for (Diagnostic<? extends JavaFileObject> each : diagnostics) {
            Set<List<Object>> uses = byFile.get(SetFiles.pathOf(each.getSource()));
            boolean isDeprecation = String.valueOf(each.getCode()).matches(".*has.been.deprecated(.for.removal)?");
            if (uses != null && isDeprecation && Compilation.argumentOf(each, 0) instanceof Symbol) {
                Symbol symbol = (Symbol) Compilation.argumentOf(each, 0);
                String kind = each.getCode().endsWith("removal") ? "forRemoval" : "deprecated";
                if (symbol.enclClass() != null) {
                    long at = each.getPosition();
                    uses.add(Arrays.asList(numberOf(symbol.baseSymbol()), kind, at, at, at));
                }
            }
        }
        return new Json().with("members", members).with("uses", byFile);
    }

    /** `outer` is the statement, import or declaration around the node. */
    @Override
    public Void scan(Tree node, Tree outer) {
        if (node == null) {
            return null;
        }
        boolean isOuter = node instanceof StatementTree || node instanceof MethodTree || node instanceof ImportTree;
        // A parameter belongs to the header of its method.
        Tree around = isOuter && !(outer instanceof MethodTree && !(node instanceof BlockTree)) ? node : outer;
        try {
            look((JCTree) node, around);
        } catch (CompletionFailure notOnTheClassPath) {
            // What javac cannot load is no use of a jar.
        }
        return super.scan(node, around);
    }

    private void look(JCTree tree, Tree around) {
        String kind = around instanceof ImportTree ? "import" : "use";
        if (tree instanceof JCTree.JCIdent) {
            JCTree.JCIdent name = (JCTree.JCIdent) tree;
            // The call of a superclass's constructor counts even where nobody wrote it.
            boolean isImplied = name.sym != null && name.sym.isConstructor();
            if (isImplied || text.startsWith(name.name.toString(), tree.pos)) {
                note(name.sym, kind, tree.pos, around);
            }
        } else if (tree instanceof JCTree.JCFieldAccess) {
            JCTree.JCFieldAccess access = (JCTree.JCFieldAccess) tree;
            if (text.startsWith(access.name.toString(), nameStartOf(tree))) {
                note(access.sym, kind, nameStartOf(tree), around);
            }
        } else if (tree instanceof JCTree.JCMemberReference) {
            note(((JCTree.JCMemberReference) tree).sym, kind, text.indexOf("::", tree.pos) + 2, around);
        } else if (tree instanceof JCTree.JCNewClass) {
            JCTree.JCNewClass creation = (JCTree.JCNewClass) tree;
            note(creation.constructor, kind, nameStartOf(creation.clazz), around);
        } else if (tree instanceof JCTree.JCMethodDecl && ((JCTree.JCMethodDecl) tree).sym != null) {
            noteOverridden(((JCTree.JCMethodDecl) tree).sym, tree);
        }
    }

    private void noteOverridden(MethodSymbol method, JCTree tree) {
        for (Type type : types.closure(method.owner.type)) {
            if (type.tsym instanceof ClassSymbol && jarOf((ClassSymbol) type.tsym) != null) {
                for (Symbol other : type.tsym.getEnclosedElements()) {
                    if (other.name == method.name && method.overrides(other, method.enclClass(), types, false)) {
                        note(other, "override", tree.pos, tree);
                    }
                }
            }
        }
    }

    private void note(Symbol given, String kind, int at, Tree around) {
        Symbol symbol = given == null ? null : given.baseSymbol();
        boolean isMember = symbol instanceof MethodSymbol || symbol instanceof VarSymbol;
        Symbol owner = isMember ? symbol.owner : symbol;
        if (!(owner instanceof ClassSymbol) || symbol.name.toString().matches("class|this|super")) {
            return;
        }
        if (at >= 0 && jarOf((ClassSymbol) owner) != null) {
            int start = Math.min(at, TreeInfo.getStartPos((JCTree) around));
            int end =
                around instanceof ClassTree || around instanceof MethodTree ? text.indexOf('{', at) : endOf(around);
            found.add(Arrays.asList(numberOf(symbol), kind, at, start, Math.max(end, at)));
        }
    }

    private int nameStartOf(JCTree tree) {
        if (tree instanceof JCTree.JCTypeApply) {
            return nameStartOf(((JCTree.JCTypeApply) tree).clazz);
        }
        boolean isQualified = tree instanceof JCTree.JCFieldAccess;
        return isQualified ? endOf(tree) - ((JCTree.JCFieldAccess) tree).name.toString().length() : tree.pos;
    }

    private int endOf(Tree tree) {
        return (int) trees.getSourcePositions().getEndPosition(unit, tree);
    }

    /** The URI of the jar that the class was read from. Null for the JDK's classes and the project's. */
    private String jarOf(ClassSymbol type) {
        if (!jars.containsKey(type)) {
            boolean isRead = type.classfile != null && type.classfile.getKind() == JavaFileObject.Kind.CLASS;
            String uri = isRead ? type.classfile.toUri().toString() : "";
            boolean isLibrary = uri.startsWith("jar:") && !uri.matches(".*/(ct\\.sym|lib/rt\\.jar)!/.*");
            jars.put(type, isLibrary ? uri.substring("jar:".length(), uri.lastIndexOf("!/")) : null);
        }
        return jars.get(type);
    }

    private int numberOf(Symbol symbol) {
        return numbers.computeIfAbsent(symbol, key -> {
            ClassSymbol type = symbol.enclClass();
            Json member = new Json().with("type", type.flatName()).with("jar", jarOf(type));
            if (symbol instanceof MethodSymbol) {
                member.with("parameters", namesOf(symbol.erasure(types).getParameterTypes()));
                // The constructor of an inner class takes the outer object first.
                member.with("erasure", namesOf(symbol.externalType(types).getParameterTypes()));
            }
            members.add(member.with("name", symbol == type ? null : symbol.name));
            return members.size() - 1;
        });
    }

    private List<String> namesOf(List<Type> parameters) {
        List<String> names = new ArrayList<>();
        parameters.forEach(each -> names.add(nameOf(each)));
        return names;
    }

    private String nameOf(Type type) {
        return type.getKind() == TypeKind.ARRAY ? nameOf(types.elemtype(type)) + "[]" : type.tsym.flatName().toString();
    }
}
