package javalspmcp;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import com.sun.tools.javac.api.JavacTaskImpl;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.Types;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.TreeInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeKind;

/** The places at which code can be put so that it runs when a line does. src/compile/facts.ts explains the terms. */
final class Sites {

    private final JavacTaskImpl task;
    private final CompilationUnitTree unit;
    private final List<Long> offsets;
    private final List<Json> found = new ArrayList<>();

    /** What is left to find out once the trees have types. Lombok may have moved them by then. */
    private final Map<Tree, List<Consumer<TreePath>>> later = new IdentityHashMap<>();

    /** Each offset is that of the first token on a line. */
    Sites(JavacTaskImpl task, List<String> offsets) throws IOException {
        this.task = task;
        this.unit = task.parse().iterator().next();
        this.offsets = offsets.stream().map(Long::valueOf).collect(Collectors.toList());
    }

    List<Json> find() throws IOException {
        visit(this::look);
        task.analyze();
        visit(path -> later.getOrDefault(path.getLeaf(), new ArrayList<>()).forEach(each -> each.accept(path)));
        return found;
    }

    private void visit(Consumer<TreePath> visitor) {
        new TreePathScanner<Void, Void>() {
            @Override
            public Void scan(Tree tree, Void nothing) {
                if (tree != null) {
                    visitor.accept(new TreePath(getCurrentPath(), tree));
                }
                return super.scan(tree, nothing);
            }
        }.scan(new TreePath(unit), null);
    }

    private void look(TreePath path) {
        Tree tree = path.getLeaf();
        Tree parent = path.getParentPath().getLeaf();
        if (tree instanceof BlockTree) {
            lookAtBlock((BlockTree) tree, parent);
        } else if (tree instanceof StatementTree && !(tree instanceof ClassTree)) {
            lookAtStatement(tree, parent);
        } else if (parent instanceof CaseTree && isValueOf((JCTree.JCCase) parent, tree)) {
            add("statement", "yield", start(tree), tree, start(parent), start(tree)).with("end", end(tree));
        } else if (parent instanceof LambdaExpressionTree && ((LambdaExpressionTree) parent).getBody() == tree) {
            Json site = add("lambda", "return", start(tree), tree, start(tree), start(tree));
            site.with("end", end(tree));
            then(parent, lambda -> {
                Type method = Types.instance(task.getContext()).findDescriptorType(((JCTree) parent).type);
                site.with("form", method.getReturnType().getKind() == TypeKind.VOID ? "effect" : "return");
            });
        }
    }

    private void lookAtBlock(BlockTree block, Tree parent) {
        List<? extends StatementTree> all = block.getStatements();
        long brace = ((JCTree) block).pos;
        boolean isHeaded = parent instanceof MethodTree || parent instanceof CaseTree;
        boolean isGuarded = parent instanceof IfTree ? ((IfTree) parent).getThenStatement() == block : isLoop(parent);
        String role = parent instanceof MethodTree ? "entry" : isGuarded && !offsets.contains(brace) ? "body" : "block";
        long inside = all.isEmpty() ? end(block) - 1 : start(all.get(0));
        inside = !all.isEmpty() && isChaining(all.get(0)) ? end(all.get(0)) : inside;
        add(role, "insert", inside, block, isHeaded ? start(parent) : brace, brace);
        long close = end(block) - 1;
        add("end", "insert", close, all.isEmpty() ? block : all.get(all.size() - 1), close, close);
    }

    private void lookAtStatement(Tree tree, Tree parent) {
        String form = formOf(tree, parent);
        if (form == null) {
            return;
        }
        boolean opensCase = parent instanceof CaseTree && ((JCTree.JCCase) parent).stats.head == tree;
        long at = isChaining(tree) ? end(tree) : start(tree);
        long from = opensCase ? start(parent) : start(tree);
        Json site = add("statement", form, at, tree, from, start(tree)).with("end", end(tree));
        long until =
            tree instanceof IfTree
                ? end(((IfTree) tree).getCondition())
                : isLoop(tree)
                  ? start(bodyOf(tree))
                  : end(tree);
        for (long offset : offsets) {
            if (lineOf(offset) > lineOf(start(tree)) && offset < until && !isInInnerStatement(tree, offset)) {
                add("around", form, at, tree, offset, offset).with("end", end(tree));
            }
        }
        ExpressionTree test = tree instanceof WhileLoopTree ? ((WhileLoopTree) tree).getCondition() : null;
        lookAtLoop(tree, tree instanceof ForLoopTree ? ((ForLoopTree) tree).getCondition() : test);
        if (tree instanceof VariableTree) {
            site.with("declares", ((VariableTree) tree).getName());
        }
    }

    private void lookAtLoop(Tree loop, ExpressionTree test) {
        if (!isLoop(loop)) {
            return;
        }
        Tree body = bodyOf(loop);
        Json site = add("body", "wrap", start(body), body, start(loop), start(loop)).with("end", end(body));
        if (loop instanceof WhileLoopTree || loop instanceof ForLoopTree) {
            site.with("role", "round");
        }
        if (test != null) {
            long[] span = { start(test), end(test) };
            then(test, path -> {
                if (!((JCTree) test).type.isTrue()) {
                    site.with("test", new Json().with("start", span[0]).with("end", span[1]));
                }
            });
        }
    }

    /** Null for what is no statement of its own, such as a parameter or a part of a loop's header. */
    private String formOf(Tree tree, Tree parent) {
        if (parent instanceof ClassTree) {
            VariableTree field = (VariableTree) tree;
            boolean isStatic = field.getModifiers().getFlags().contains(Modifier.STATIC);
            return field.getInitializer() == null ? null : isStatic ? "static" : "member";
        }
        if (parent instanceof CaseTree && hasArrow(parent)) {
            return "wrap";
        }
        if (parent instanceof BlockTree || parent instanceof CaseTree) {
            return "insert";
        }
        return parent instanceof IfTree || (isLoop(parent) && bodyOf(parent) == tree) ? "wrap" : null;
    }

    private boolean isInInnerStatement(Tree outer, long offset) {
        boolean[] isInside = { false };
        new TreePathScanner<Void, Void>() {
            @Override
            public Void scan(Tree tree, Void nothing) {
                boolean holdsCode = tree instanceof BlockTree || tree instanceof CaseTree || tree instanceof ClassTree;
                isInside[0] |= holdsCode && start(tree) <= offset && offset < end(tree);
                return super.scan(tree, nothing);
            }
        }.scan(new TreePath(new TreePath(unit), outer), null);
        return isInside[0];
    }

    private boolean isValueOf(JCTree.JCCase branch, Tree tree) {
        return hasArrow(branch) && start(branch.stats.head) == start(tree);
    }

    private static boolean hasArrow(Tree branch) {
        try {
            return CaseTree.class.getMethod("getCaseKind").invoke(branch).toString().equals("RULE");
        } catch (ReflectiveOperationException beforeJava12) {
            return false;
        }
    }

    private static boolean isLoop(Tree tree) {
        return tree.getKind().name().endsWith("_LOOP");
    }

    private static Tree bodyOf(Tree loop) {
        if (loop instanceof JCTree.JCForLoop) {
            return ((JCTree.JCForLoop) loop).body;
        }
        if (loop instanceof JCTree.JCWhileLoop) {
            return ((JCTree.JCWhileLoop) loop).body;
        }
        return loop instanceof JCTree.JCDoWhileLoop
            ? ((JCTree.JCDoWhileLoop) loop).body
            : ((JCTree.JCEnhancedForLoop) loop).body;
    }

    /** A call of super(...) or this(...), before which nothing may stand. */
    private static boolean isChaining(Tree statement) {
        JCTree call =
            statement instanceof JCTree.JCExpressionStatement ? ((JCTree.JCExpressionStatement) statement).expr : null;
        return (
            call instanceof JCTree.JCMethodInvocation &&
            String.valueOf(TreeInfo.name(((JCTree.JCMethodInvocation) call).meth)).matches("this|super")
        );
    }

    /** Adds a site if a requested line lies between `from` and `to`. Its variables are those in scope after `scope`. */
    private Json add(String role, String form, long at, Tree scope, long from, long to) {
        Json site = new Json().with("role", role).with("form", form).with("start", at).with("anchor", to);
        List<Long> asked = new ArrayList<>(offsets);
        asked.removeIf(offset -> lineOf(offset) < lineOf(from) || lineOf(offset) > lineOf(to));
        if (!asked.isEmpty()) {
            found.add(site.with("asked", asked));
            then(scope, path -> Names.describe(task, path, site));
        }
        return site;
    }

    private void then(Tree tree, Consumer<TreePath> work) {
        later.computeIfAbsent(tree, key -> new ArrayList<>()).add(work);
    }

    private long lineOf(long offset) {
        return unit.getLineMap().getLineNumber(Math.max(offset, 0));
    }

    private long start(Tree tree) {
        return Trees.instance(task).getSourcePositions().getStartPosition(unit, tree);
    }

    private long end(Tree tree) {
        return Trees.instance(task).getSourcePositions().getEndPosition(unit, tree);
    }
}
