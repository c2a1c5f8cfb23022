package javalspmcp;

import java.util.ArrayList;
import java.util.List;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.ASTVisitor;
import org.eclipse.jdt.core.dom.SimpleName;

/** The make-up of a rewrite's replacement: its own rank, the slot of each hole, and the variables that it declares. */
final class Replacement {

    private Replacement() {}

    static List<Json> factsOf(Request request) throws CodePattern.Malformed {
        String text = request.one("replacement");
        CodePattern code = CodePattern.parse(text, request.one("as").equals("statements"));
        List<Json> facts = new ArrayList<>();
        int rank = code.nodes().size() == 1 ? Precedence.rankOf(code.nodes().getFirst()) : Precedence.LOOSE;
        facts.add(new Json().with("kind", "whole").with("start", 0).with("end", text.length()).with("rank", rank));
        ASTVisitor names = new ASTVisitor() {
            @Override
            public boolean visit(SimpleName node) {
                boolean isHole = node.getIdentifier().startsWith("$");
                if (isHole || node.isDeclaration()) {
                    facts.add(
                        new Json()
                            .with("kind", isHole ? "hole" : "declaration")
                            .with("start", node.getStartPosition() - code.offset())
                            .with("end", Match.endOf(node) - code.offset())
                            .with("rank", Precedence.slotOf(node))
                    );
                }
                return false;
            }
        };
        for (ASTNode node : code.nodes()) {
            node.accept(names);
        }
        return facts;
    }
}
