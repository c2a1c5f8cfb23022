package javalspmcp;

import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Adds the calls of the runner's `LoopGuard` to a class: at the start of each method, and before each jump back. */
final class Guards {

    private Guards() {}

    /** `mutated` is the name and descriptor of the method that is to report that it ran. */
    static byte[] addTo(byte[] bytes, String mutated) {
        ClassReader reader = new ClassReader(bytes);
        ClassNode type = new ClassNode();
        reader.accept(type, 0);
        for (MethodNode method : type.methods) {
            Set<AbstractInsnNode> passed = new HashSet<>();
            for (AbstractInsnNode each : method.instructions.toArray()) {
                passed.add(each);
                if (each instanceof JumpInsnNode jump && passed.contains(jump.label)) {
                    method.instructions.insertBefore(each, call("tick"));
                }
            }
            if (method.instructions.size() > 0) {
                method.instructions.insert(call("tick"));
            }
            if (mutated.equals(method.name + method.desc)) {
                method.instructions.insert(call("enterMutant"));
            }
        }
        ClassWriter writer = new ClassWriter(reader, 0);
        type.accept(writer);
        return writer.toByteArray();
    }

    private static MethodInsnNode call(String name) {
        return new MethodInsnNode(Opcodes.INVOKESTATIC, "javalspmcp/LoopGuard", name, "()V");
    }
}
