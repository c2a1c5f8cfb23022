package javalspmcp;

import static javalspmcp.Statements.bodyOf;
import static javalspmcp.Statements.hasArrow;
import static javalspmcp.Statements.isChaining;
import static javalspmcp.Statements.isLoop;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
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
            lookAtLambda(parent, tree);
        }
        if (tree.getKind() == Tree.Kind.CONDITIONAL_AND || tree.getKind() == Tree.Kind.CONDITIONAL_OR) {
            BinaryTree both = (BinaryTree) tree;
            String form = tree.getKind() == Tree.Kind.CONDITIONAL_AND ? "and" : "or";
            lookAtOperand(path, form, both.getRightOperand(), both.getLeftOperand(), both.getRightOperand());
        } else if (tree instanceof ConditionalExpressionTree) {
            ConditionalExpressionTree choice = (ConditionalExpressionTree) tree;
            Tree test = choice.getCondition();
            lookAtOperand(path, "ifTrue", test, test, choice.getTrueExpression());
            lookAtOperand(path, "ifFalse", test, choice.getTrueExpression(), choice.getFalseExpression());
        }
    }

    private void lookAtLambda(Tree lambda, Tree body) {
        List<Json> sites = new ArrayList<>();
        sites.add(add("lambda", "return", start(body), body, start(body), start(body)));
        List<Long> further = startingIn(body, start(body), end(body));
        further.removeIf(offset -> lineOf(offset) == lineOf(start(body)));
        sites.add(add("inLambda", "return", start(body), body, start(body), further));
        sites.forEach(site -> site.with("end", end(body)));
        then(lambda, path -> {
            Type method = Types.instance(task.getContext()).findDescriptorType(((JCTree) lambda).type);
            String form = method.getReturnType().getKind() == TypeKind.VOID ? "effect" : "return";
            sites.forEach(site -> site.with("form", form));
        });
    }

    /**
     * An operand that only sometimes runs, for the lines that begin after the part `before` it. The code is put next to
     * the condition `host`, unless it can go into a branch of ?: itself.
     */
    private void lookAtOperand(TreePath whole, String form, Tree host, Tree before, Tree operand) {
        List<Long> asked = startingIn(operand, end(before), end(operand));
        if (host != operand) {
            unlessConstant(operand, add("operand", "repeat", start(operand), operand, start(operand), asked), operand);
        }
        unlessConstant(whole.getLeaf(), add("operand", form, start(host), operand, start(operand), asked), host);
    }

    /** A constant must stay one, since that decides types and when a class is initialized. */
    private void unlessConstant(Tree expression, Json site, Tree host) {
        site.with("end", end(host));
        then(expression, path -> {
            Type type = ((JCTree) expression).type;
            if (type != null && type.constValue() != null) {
                found.remove(site);
            }
        });
    }

    /** The requested lines that begin in this range, unless a block or a class in `code` has sites for them. */
    private List<Long> startingIn(Tree code, long from, long to) {
        List<Long> asked = new ArrayList<>(offsets);
        asked.removeIf(offset -> offset < from || offset >= to || isInInnerStatement(code, offset));
        return asked;
    }

    private void lookAtBlock(BlockTree block, Tree parent) {
        List<? extends StatementTree> all = block.getStatements();
        long brace = ((JCTree) block).pos;
        boolean isHeaded = parent instanceof MethodTree || parent instanceof CaseTree;
        boolean isGuarded = parent instanceof IfTree ? ((IfTree) parent).getThenStatement() == block : isLoop(parent);
        String role = parent instanceof MethodTree ? "entry" : isGuarded && !offsets.contains(brace) ? "body" : "block";
        long from = isHeaded ? start(parent) : brace;
        if (!all.isEmpty() && isChaining(all.get(0))) {
            addAtChaining(role, all.get(0), brace, between(from, brace));
        } else {
            add(role, "insert", all.isEmpty() ? end(block) - 1 : start(all.get(0)), block, from, brace);
        }
        long close = end(block) - 1;
        add("end", "insert", close, all.isEmpty() ? block : all.get(all.size() - 1), close, close);
    }

    private void lookAtStatement(Tree tree, Tree parent) {
        String form = formOf(tree, parent);
        if (form == null) {
            return;
        }
        boolean opensCase = parent instanceof CaseTree && ((JCTree.JCCase) parent).stats.head == tree;
        if (isChaining(tree)) {
            addAtChaining("statement", tree, start(tree), between(start(tree), start(tree)));
            List<Long> further = startingIn(tree, start(tree), end(tree));
            further.removeIf(offset -> lineOf(offset) == lineOf(start(tree)));
            addAtChaining("around", tree, start(tree), further);
            return;
        }
        long at = start(tree);
        Json site = add("statement", form, at, tree, opensCase ? start(parent) : at, at).with("end", end(tree));
        long until =
            tree instanceof IfTree
                ? end(((IfTree) tree).getCondition())
                : isLoop(tree)
                  ? start(bodyOf(tree))
                  : end(tree);
        List<Long> further = startingIn(tree, at, until);
        further.removeIf(offset -> lineOf(offset) == lineOf(at));
        add("around", form, at, tree, at, further).with("end", end(tree));
        ExpressionTree test = tree instanceof WhileLoopTree ? ((WhileLoopTree) tree).getCondition() : null;
        lookAtLoop(tree, tree instanceof ForLoopTree ? ((ForLoopTree) tree).getCondition() : test);
        if (tree instanceof VariableTree) {
            site.with("declares", ((VariableTree) tree).getName());
        }
    }

    /** No statement may stand before the call, so code goes into its first argument, or else after it. */
    private void addAtChaining(String role, Tree statement, long anchor, List<Long> asked) {
        MethodInvocationTree call = (MethodInvocationTree) ((ExpressionStatementTree) statement).getExpression();
        if (!call.getArguments().isEmpty()) {
            Tree first = call.getArguments().get(0);
            add(role, "repeat", start(first), statement, anchor, asked).with("end", end(first));
        }
        Object name = TreeInfo.name((JCTree) call.getMethodSelect());
        add(role, "insert", end(statement), statement, anchor, asked).with("after", name);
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

    /** Adds a site if a requested line lies between `from` and `to`. Its variables are those in scope after `scope`. */
    private Json add(String role, String form, long at, Tree scope, long from, long to) {
        return add(role, form, at, scope, to, between(from, to));
    }

    private List<Long> between(long from, long to) {
        List<Long> asked = new ArrayList<>(offsets);
        asked.removeIf(offset -> lineOf(offset) < lineOf(from) || lineOf(offset) > lineOf(to));
        return asked;
    }

    private Json add(String role, String form, long at, Tree scope, long anchor, List<Long> asked) {
        Json site = new Json().with("role", role).with("form", form).with("start", at).with("anchor", anchor);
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
