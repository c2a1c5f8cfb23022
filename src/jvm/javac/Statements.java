package javalspmcp;

import com.sun.source.tree.CaseTree;
import com.sun.source.tree.Tree;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.TreeInfo;

/** Tells kinds of statements apart, on the javac of any Java from 8. */
final class Statements {

    private Statements() {}

    static boolean hasArrow(Tree branch) {
        try {
            return CaseTree.class.getMethod("getCaseKind").invoke(branch).toString().equals("RULE");
        } catch (ReflectiveOperationException beforeJava12) {
            return false;
        }
    }

    static boolean isLoop(Tree tree) {
        return tree.getKind().name().endsWith("_LOOP");
    }

    static Tree bodyOf(Tree loop) {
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
    static boolean isChaining(Tree statement) {
        JCTree call =
            statement instanceof JCTree.JCExpressionStatement ? ((JCTree.JCExpressionStatement) statement).expr : null;
        return (
            call instanceof JCTree.JCMethodInvocation &&
            String.valueOf(TreeInfo.name(((JCTree.JCMethodInvocation) call).meth)).matches("this|super")
        );
    }
}
