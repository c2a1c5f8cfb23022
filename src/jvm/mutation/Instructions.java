package javalspmcp;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.util.Printer;
import org.pitest.bytecode.analysis.MethodTree;
import org.pitest.mutationtest.engine.MutationDetails;

/** Says which instruction a mutant changes, so that the daemon can follow it and put the change into words. */
final class Instructions {

    private Instructions() {}

    /**
     * Adds `places`, the numbers of the instructions in the method. There are several where javac has copied a
     * `finally` block. Adds `opcodes`, the branches or the other instructions of the same kind on the line, and `nth`,
     * the place of the changed one among those.
     */
    static Json describe(MethodTree method, MutationDetails details, Json facts) {
        List<AbstractInsnNode> nodes = method.instructions();
        AbstractInsnNode changed = nodes.get(details.getInstructionIndex());
        List<Integer> places = new ArrayList<>();
        List<String> opcodes = new ArrayList<>();
        int line = 0;
        int place = 0;
        for (int index = 0; index < nodes.size(); index++) {
            AbstractInsnNode each = nodes.get(index);
            line = each instanceof LineNumberNode entry ? entry.line : line;
            if (each.getOpcode() < 0) {
                continue;
            }
            // PIT counts from 1, and counts labels, lines and frames too.
            if (details.getId().getIndexes().contains(index + 1)) {
                places.add(place);
            }
            place++;
            if (each == changed) {
                facts.with("nth", opcodes.size());
            }
            boolean isAlike = isBranch(changed) ? isBranch(each) : each.getOpcode() == changed.getOpcode();
            if (each == changed || (line == details.getLineNumber() && isAlike)) {
                opcodes.add(Printer.OPCODES[each.getOpcode()]);
            }
        }
        return facts.with("places", places).with("methodSize", place).with("opcodes", opcodes);
    }

    private static boolean isBranch(AbstractInsnNode node) {
        return node instanceof JumpInsnNode && node.getOpcode() != Opcodes.GOTO;
    }
}
