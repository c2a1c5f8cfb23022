package javalspmcp;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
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
import org.objectweb.asm.tree.VarInsnNode;

/** Adds calls of the probes. It adds no member, so reflection sees the same class. */
public final class Instrumenter implements BiFunction<String, byte[], byte[]> {

    /** Spring keeps an application context from one test class to the next. */
    private static final String CONTEXTS =
        "org/springframework/test/context/cache/DefaultCacheAwareContextLoaderDelegate";

    private static final Pattern FILE_CLASS = Pattern.compile(
        "java/io/(File|FileInputStream|RandomAccessFile)|java/lang/ProcessBuilder|sun/nio/fs/\\w+FileSystemProvider"
    );

    /** A final static field of such a type may be filled later. */
    private static final Pattern CONTAINER = Pattern.compile(
        "Ljava/util/(concurrent/.*|\\w*(Map|List|Set|Collection|Queue|Deque|Properties));" +
            "|.*(ThreadLocal|Supplier|Cache|Lazy).*"
    );

    @Override
    public byte[] apply(String name, byte[] bytes) {
        if (Agent.isOwn(name)) {
            return rewrite(bytes, Instrumenter::probeOwn);
        }
        if (name.equals(CONTEXTS)) {
            return rewrite(bytes, (type, method) -> {
                if (method.name.equals("loadContext")) {
                    enclose(type, method, "#spring");
                }
            });
        }
        return FILE_CLASS.matcher(name).matches() ? rewrite(bytes, Instrumenter::probeFiles) : null;
    }

    private static byte[] rewrite(byte[] bytes, BiConsumer<ClassNode, MethodNode> change) {
        ClassReader reader = new ClassReader(bytes);
        ClassNode type = new ClassNode();
        reader.accept(type, 0);
        for (MethodNode method : type.methods) {
            if (method.instructions.size() > 0) {
                change.accept(type, method);
                method.maxStack += 2;
            }
        }
        ClassWriter writer = new ClassWriter(reader, 0);
        type.accept(writer);
        return writer.toByteArray();
    }

    /** A class's initializer runs in the scope of its name, and what may fill its statics in that of "#" and it. */
    private static void probeOwn(ClassNode type, MethodNode method) {
        Set<String> read = new LinkedHashSet<>();
        Set<String> filled = new LinkedHashSet<>();
        for (AbstractInsnNode each : method.instructions.toArray()) {
            boolean writes = each.getOpcode() == Opcodes.PUTSTATIC;
            if ((writes || each.getOpcode() == Opcodes.GETSTATIC) && Agent.isOwn(((FieldInsnNode) each).owner)) {
                FieldInsnNode field = (FieldInsnNode) each;
                boolean fills = !method.name.equals("<init>") && (writes || CONTAINER.matcher(field.desc).matches());
                (fills ? filled : read).add("#" + field.owner + "." + field.name);
            }
        }
        read.removeAll(filled);
        List<List<AbstractInsnNode>> blocks = Blocks.of(method);
        String prefix = type.name + "." + method.name + method.desc + "@";
        for (int index = 1; index < blocks.size(); index++) {
            AbstractInsnNode first = blocks.get(index).get(0);
            // Frames know an object under construction by the place of its "new".
            method.instructions.insert(
                first.getOpcode() == Opcodes.NEW ? first : first.getPrevious(),
                call("hit", prefix + index)
            );
        }
        read.add(prefix + 0);
        read.forEach(name -> method.instructions.insert(call("hit", name)));
        if (method.name.equals("<clinit>")) {
            filled.removeIf(name -> name.startsWith("#" + type.name + "."));
            filled.add(type.name);
        }
        filled.forEach(name -> enclose(type, method, name));
    }

    private static InsnList call(String probe, String name) {
        InsnList code = new InsnList();
        code.add(new LdcInsnNode(Probe.idOf(name)));
        code.add(new MethodInsnNode(Opcodes.INVOKESTATIC, "javalspmcp/Probe", probe, "(I)V"));
        return code;
    }

    private static MethodInsnNode leave() {
        return new MethodInsnNode(Opcodes.INVOKESTATIC, "javalspmcp/Probe", "leave", "()V");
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

    private static void probeFiles(ClassNode type, MethodNode method) {
        String kind = kindOf(method.name);
        boolean isFile = type.name.equals("java/io/File");
        boolean takesPath = method.desc.matches("\\(Ljava/(lang/String|nio/file/Path);.*");
        InsnList code = new InsnList();
        if (type.name.equals("java/lang/ProcessBuilder")) {
            if (method.name.equals("start")) {
                code.add(new MethodInsnNode(Opcodes.INVOKESTATIC, "javalspmcp/FileProbe", "spawn", "()V"));
            }
        } else if (kind != null && (isFile || takesPath) && (method.access & Opcodes.ACC_STATIC) == 0) {
            code.add(new VarInsnNode(Opcodes.ALOAD, isFile ? 0 : 1));
            code.add(new LdcInsnNode(kind));
            String descriptor = "(Ljava/lang/Object;Ljava/lang/String;)V";
            code.add(new MethodInsnNode(Opcodes.INVOKESTATIC, "javalspmcp/FileProbe", "touch", descriptor));
        }
        method.instructions.insert(code);
    }

    private static String kindOf(String method) {
        if (method.matches("open|length|copy|move|renameTo|new\\w*Channel|newInputStream|readAttributes\\w*")) {
            return "file";
        }
        if (method.matches("list|listFiles|newDirectoryStream")) {
            return "list";
        }
        return method.matches("exists|is(File|Directory|RegularFile|Readable)|canRead|checkAccess") ? "stat" : null;
    }
}
