package javalspmcp;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** Adds calls of the probes. It adds no member, so reflection sees the same class. */
public final class Instrumenter implements BiFunction<String, byte[], byte[]> {

    @Override
    public byte[] apply(String name, byte[] bytes) {
        if (Agent.isOwn(name)) {
            return rewrite(bytes, Instrumenter::probeOwn);
        }
        return LibraryHooks.covers(name) ? rewrite(bytes, LibraryHooks::addTo) : null;
    }

    static byte[] rewrite(byte[] bytes, BiConsumer<ClassNode, MethodNode> change) {
        ClassVersion version = new ClassVersion(bytes);
        ClassReader reader = version.restored(new ClassReader(version.lowered()));
        ClassNode type = new ClassNode();
        reader.accept(type, 0);
        for (MethodNode method : type.methods) {
            if (method.instructions.size() > 0) {
                change.accept(type, method);
                method.maxStack += 3;
            }
        }
        ClassWriter writer = new ClassWriter(reader, 0);
        type.accept(writer);
        return writer.toByteArray();
    }

    /**
     * A class's initializer runs in the scope of the class's name. The methods of a class that call a ThreadLocal share
     * another scope, so that a test inherits the code that made the value which it finds.
     */
    private static void probeOwn(ClassNode type, MethodNode method) {
        List<List<AbstractInsnNode>> blocks = Blocks.of(method);
        List<AbstractInsnNode> code = blocks.stream().flatMap(List::stream).collect(Collectors.toList());
        probeStaticFields(type, method);
        String prefix = type.name + "." + method.name + method.desc + "@";
        for (int index = 1; index < blocks.size(); index++) {
            AbstractInsnNode first = blocks.get(index).get(0);
            // Frames know an object under construction by the place of its "new".
            method.instructions.insert(
                first.getOpcode() == Opcodes.NEW ? first : first.getPrevious(),
                call("hit", prefix + index)
            );
        }
        for (int[] site : Sites.in(type.name + "." + method.name + method.desc)) {
            InsnList hit = new InsnList();
            hit.add(new LdcInsnNode(site[0]));
            hit.add(probe("Sites", "hit", "(I)V"));
            if (site[2] == code.size()) {
                method.instructions.insertBefore(code.get(site[1]), hit);
            } else {
                // A framework has rewritten the method, so whatever calls it may reach the site.
                method.instructions.insert(hit);
            }
        }
        method.instructions.insert(call("hit", prefix + 0));
        if (method.name.equals("<clinit>")) {
            for (AbstractInsnNode each : method.instructions.toArray()) {
                if (each.getOpcode() == Opcodes.RETURN) {
                    method.instructions.insertBefore(each, classOf(type, type.name));
                    method.instructions.insertBefore(each, probe("SharedState", "initialized", "(Ljava/lang/Class;)V"));
                }
            }
            enclose(type, method, type.name);
        } else if (!method.name.equals("<init>") && callsThreadLocal(method)) {
            enclose(type, method, "#thread-local " + type.name);
        }
    }

    private static boolean callsThreadLocal(MethodNode method) {
        return Arrays.stream(method.instructions.toArray()).anyMatch(
            each -> each instanceof MethodInsnNode && ((MethodInsnNode) each).owner.endsWith("ThreadLocal")
        );
    }

    /** Reports the first use of each static field in a run of instructions that no jump can enter. */
    private static void probeStaticFields(ClassNode type, MethodNode method) {
        Set<LabelNode> entries = Blocks.entriesOf(method);
        Set<String> reported = new HashSet<>();
        for (AbstractInsnNode each : method.instructions.toArray()) {
            if (entries.contains(each)) {
                reported.clear();
            } else if (each.getOpcode() == Opcodes.GETSTATIC || each.getOpcode() == Opcodes.PUTSTATIC) {
                FieldInsnNode field = (FieldInsnNode) each;
                String name = "#" + field.owner + "." + field.name;
                if (mayHoldState(type, method, field) && reported.add(name)) {
                    InsnList code = classOf(type, field.owner);
                    code.add(new LdcInsnNode(Probe.idOf(name)));
                    code.add(probe("Probe", "field", "(Ljava/lang/Class;I)V"));
                    method.instructions.insert(each, code);
                }
            }
        }
    }

    /** It leaves out javac's own fields, and those that an initializer is still filling. */
    private static boolean mayHoldState(ClassNode type, MethodNode method, FieldInsnNode field) {
        boolean isInitializing =
            method.name.matches("<clinit>|\\$values") &&
            field.owner.equals(type.name) &&
            type.fields.stream().anyMatch(declared -> declared.name.equals(field.name));
        return Agent.isOwn(field.owner) && !isInitializing && !field.name.matches("\\$(assertions|SwitchMap|jacoco).*");
    }

    /** Pushes a class. Class files from before Java 5 have no constants for classes. */
    private static InsnList classOf(ClassNode user, String name) {
        if ((user.version & 0xFFFF) < Opcodes.V1_5) {
            throw new IllegalArgumentException("its class file is older than Java 5");
        }
        InsnList code = new InsnList();
        code.add(new LdcInsnNode(Type.getObjectType(name)));
        return code;
    }

    static MethodInsnNode probe(String owner, String method, String descriptor) {
        return new MethodInsnNode(Opcodes.INVOKESTATIC, "javalspmcp/" + owner, method, descriptor);
    }

    private static InsnList call(String method, String name) {
        InsnList code = new InsnList();
        code.add(new LdcInsnNode(Probe.idOf(name)));
        code.add(probe("Probe", method, "(I)V"));
        return code;
    }

    private static MethodInsnNode leave() {
        return probe("Probe", "leave", "()V");
    }

    /** Has the method run inside a scope. */
    private static void enclose(ClassNode type, MethodNode method, String scope) {
        InsnList code = method.instructions;
        for (AbstractInsnNode each : code.toArray()) {
            if (each.getOpcode() >= Opcodes.IRETURN && each.getOpcode() <= Opcodes.RETURN) {
                code.insertBefore(each, leave());
            }
        }
        LabelNode start = new LabelNode();
        LabelNode handler = new LabelNode();
        code.insert(start);
        code.insert(call("enter", scope));
        code.add(handler);
        if ((type.version & 0xFFFF) >= Opcodes.V1_6) {
            code.add(new FrameNode(Opcodes.F_FULL, 0, new Object[0], 1, new Object[] { "java/lang/Throwable" }));
        }
        code.add(leave());
        code.add(new InsnNode(Opcodes.ATHROW));
        method.tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, null));
    }
}
