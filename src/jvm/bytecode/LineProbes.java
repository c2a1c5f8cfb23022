package javalspmcp;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Adds the probes of `EnteredLines` to a class that JaCoCo has instrumented. A piece is the part of a basic block that
 * lies on one line. JaCoCo has given each branch a block of its own, so a branch was taken if its target was entered.
 */
public final class LineProbes implements BiFunction<String, byte[], byte[]> {

    @Override
    public byte[] apply(String name, byte[] bytes) {
        return Instrumenter.rewrite(bytes, LineProbes::probe);
    }

    private static void probe(ClassNode type, MethodNode method) {
        Set<LabelNode> entries = Blocks.entriesOf(method);
        Map<AbstractInsnNode, Integer> pieces = new LinkedHashMap<>();
        Map<Integer, List<Integer>> byLine = new HashMap<>();
        Map<Integer, List<AbstractInsnNode>> targets = new HashMap<>();
        int line = 0;
        boolean isStart = true;
        for (AbstractInsnNode each : method.instructions) {
            line = each instanceof LineNumberNode ? ((LineNumberNode) each).line : line;
            isStart |= each instanceof LineNumberNode || entries.contains(each);
            if (each.getOpcode() < 0) {
                continue;
            }
            if (isStart) {
                pieces.put(each, EnteredLines.newPiece());
                byLine.computeIfAbsent(line, key -> new ArrayList<>()).add(pieces.get(each));
            }
            isStart = each instanceof JumpInsnNode;
            List<AbstractInsnNode> own = targets.computeIfAbsent(line, key -> new ArrayList<>());
            if (each.getOpcode() != Opcodes.GOTO) {
                Blocks.targetsOf(each).forEach(label -> own.add(Blocks.instructionAt(label)));
                if (isStart) {
                    own.add(Blocks.instructionAt(each.getNext()));
                }
            }
        }
        byLine.forEach((number, own) -> {
            List<Integer> next = targets.get(number).stream().map(pieces::get).collect(Collectors.toList());
            EnteredLines.addLine(type.name + "." + method.name + method.desc + ":" + number, own, next);
        });
        pieces.forEach((first, piece) -> {
            InsnList code = new InsnList();
            code.add(new LdcInsnNode(piece));
            code.add(Instrumenter.probe("EnteredLines", "enter", "(I)V"));
            // Frames know an object under construction by the place of its "new".
            if (first.getOpcode() == Opcodes.NEW) {
                method.instructions.insert(first, code);
            } else {
                method.instructions.insertBefore(first, code);
            }
        });
    }
}
