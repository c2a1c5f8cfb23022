package javalspmcp;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/** Cuts a method into basic blocks, in the same way for probes and for digests. */
final class Blocks {

    /** With probes, a method longer than this might grow past the size up to which the JVM compiles one. */
    private static final int MOST_INSTRUCTIONS = 1500;

    private Blocks() {}

    /** The instructions of each block, without labels, lines and frames. A method without code has one empty block. */
    static List<List<AbstractInsnNode>> of(MethodNode method) {
        List<AbstractInsnNode> code = new ArrayList<>();
        for (AbstractInsnNode each : method.instructions) {
            if (each.getOpcode() >= 0) {
                code.add(each);
            }
        }
        Set<AbstractInsnNode> firsts = new HashSet<>();
        entriesOf(method).forEach(label -> firsts.add(instructionAt(label)));
        code.stream()
            .filter(each -> each instanceof JumpInsnNode)
            .forEach(each -> firsts.add(instructionAt(each.getNext())));
        List<List<AbstractInsnNode>> blocks = new ArrayList<>();
        blocks.add(new ArrayList<>());
        for (AbstractInsnNode each : code) {
            if (firsts.contains(each) && each != code.get(0) && code.size() <= MOST_INSTRUCTIONS) {
                blocks.add(new ArrayList<>());
            }
            blocks.get(blocks.size() - 1).add(each);
        }
        return blocks;
    }

    /** The labels that a jump or an exception leads to. */
    static Set<LabelNode> entriesOf(MethodNode method) {
        Set<LabelNode> entries = new HashSet<>();
        method.instructions.forEach(each -> entries.addAll(targetsOf(each)));
        method.tryCatchBlocks.forEach(each -> entries.add(each.handler));
        return entries;
    }

    /** The first instruction at or after a node. Null at the end of the code. */
    static AbstractInsnNode instructionAt(AbstractInsnNode node) {
        AbstractInsnNode each = node;
        while (each != null && each.getOpcode() < 0) {
            each = each.getNext();
        }
        return each;
    }

    static List<LabelNode> targetsOf(AbstractInsnNode each) {
        List<LabelNode> targets = new ArrayList<>();
        if (each instanceof JumpInsnNode) {
            targets.add(((JumpInsnNode) each).label);
        } else if (each instanceof TableSwitchInsnNode) {
            targets.add(((TableSwitchInsnNode) each).dflt);
            targets.addAll(((TableSwitchInsnNode) each).labels);
        } else if (each instanceof LookupSwitchInsnNode) {
            targets.add(((LookupSwitchInsnNode) each).dflt);
            targets.addAll(((LookupSwitchInsnNode) each).labels);
        }
        return targets;
    }
}
