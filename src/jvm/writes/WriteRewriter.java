package javalspmcp;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Puts a call of our runner's FieldWatch after each write of a watched field in the project's classes, and into the
 * setters of java.lang.reflect.Field. It adds no branch, so the methods' stack map frames stay valid.
 */
public final class WriteRewriter implements ClassFileTransformer, Opcodes {

    private static final String HOOKS = "javalspmcp/FieldWatch";

    /** In the order of ASM's sorts of types. */
    private static final String[] BOXES = "Void Boolean Character Byte Short Integer Float Long Double".split(" ");

    private final Set<String> own;

    /** Each has a class and a field's name. */
    private final List<String[]> watches = new ArrayList<>();

    public WriteRewriter(List<String> classes, List<String> fields) {
        own = new HashSet<>(classes);
        for (String line : fields) {
            watches.add(line.split(" "));
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        boolean isReflection = "java/lang/reflect/Field".equals(name);
        if (!isReflection && !own.contains(name)) {
            return null;
        }
        try {
            ClassNode type = new ClassNode();
            ClassVersion version = new ClassVersion(bytes);
            version.restored(new ClassReader(version.lowered())).accept(type, 0);
            for (MethodNode method : type.methods) {
                // Frameworks pass over synthetic methods, such as the one that the daemon has added for the watch.
                method.access |= method.name.matches("(w|staticW)atch\\$") ? ACC_SYNTHETIC : 0;
                if (isReflection) {
                    hookSetter(method);
                } else {
                    hookWrites(type, method, loader);
                }
            }
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            type.accept(writer);
            return writer.toByteArray();
        } catch (IOException | RuntimeException | LinkageError error) {
            // The JVM would go on with the class as it is, and the list of writes would have gaps.
            new PrintStream(new FileOutputStream(FileDescriptor.err), true).println(
                "The writes in " + name + " cannot be watched: " + error
            );
            Runtime.getRuntime().halt(1);
            return null;
        }
    }

    private static void hookSetter(MethodNode method) {
        Type[] parameters = Type.getArgumentTypes(method.desc);
        if ((method.access & ACC_PUBLIC) == 0 || !method.name.startsWith("set") || parameters.length != 2) {
            return;
        }
        for (AbstractInsnNode each : method.instructions.toArray()) {
            if (each.getOpcode() == RETURN) {
                InsnList call = new InsnList();
                call.add(new VarInsnNode(ALOAD, 1));
                loadBoxed(call, parameters[1], 2);
                call.add(new VarInsnNode(ALOAD, 0));
                call.add(hook("afterSet", "Ljava/lang/reflect/Field;"));
                method.instructions.insertBefore(each, call);
            }
        }
    }

    private void hookWrites(ClassNode type, MethodNode method, ClassLoader loader) throws IOException {
        // A constructor may write fields before its call of super(...), but must not pass the object on until then.
        int unbuilt = method.name.equals("<init>") ? 1 : 0;
        boolean isEarly = unbuilt > 0;
        for (AbstractInsnNode each : method.instructions.toArray()) {
            unbuilt += each.getOpcode() == NEW ? 1 : 0;
            if (each instanceof MethodInsnNode && ((MethodInsnNode) each).name.equals("<init>") && --unbuilt == 0) {
                isEarly = false;
            }
            if (each.getOpcode() == PUTFIELD || each.getOpcode() == PUTSTATIC) {
                FieldInsnNode write = (FieldInsnNode) each;
                for (String[] watch : watches) {
                    if (write.name.equals(watch[1]) && watch[0].equals(declarerOf(write, type, loader))) {
                        boolean hasOwner = each.getOpcode() == PUTFIELD && !(isEarly && write.owner.equals(type.name));
                        hookWrite(method, write, hasOwner);
                        break;
                    }
                }
            }
        }
    }

    /** The value is kept in a new variable, and a copy of the object stays on the stack for the call. */
    private static void hookWrite(MethodNode method, FieldInsnNode write, boolean hasOwner) {
        Type value = Type.getType(write.desc);
        InsnList before = new InsnList();
        InsnList after = new InsnList();
        before.add(new VarInsnNode(value.getOpcode(ISTORE), method.maxLocals));
        if (hasOwner) {
            before.add(new InsnNode(DUP));
        } else {
            after.add(new InsnNode(ACONST_NULL));
        }
        before.add(new VarInsnNode(value.getOpcode(ILOAD), method.maxLocals));
        loadBoxed(after, value, method.maxLocals);
        after.add(new LdcInsnNode(Type.getObjectType(write.owner)));
        after.add(new LdcInsnNode(write.name));
        after.add(hook("afterWrite", "Ljava/lang/Class;Ljava/lang/String;"));
        // The variable must not keep the value from being collected.
        after.add(new InsnNode(ACONST_NULL));
        after.add(new VarInsnNode(ASTORE, method.maxLocals));
        method.instructions.insertBefore(write, before);
        method.instructions.insert(write, after);
    }

    /** An instruction names the class through which the field is reached, which may only inherit it. */
    private String declarerOf(FieldInsnNode write, ClassNode current, ClassLoader loader) throws IOException {
        String name = write.owner;
        while (own.contains(name)) {
            ClassNode type = name.equals(current.name) ? current : read(name, loader);
            if (type.fields.stream().anyMatch(field -> field.name.equals(write.name))) {
                return name;
            }
            name = type.superName;
        }
        return null;
    }

    private static ClassNode read(String name, ClassLoader loader) throws IOException {
        try (InputStream input = loader.getResourceAsStream(name + ".class")) {
            if (input == null) {
                throw new IOException("There is no class " + name);
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] chunk = new byte[8192];
            for (int size = input.read(chunk); size > 0; size = input.read(chunk)) {
                bytes.write(chunk, 0, size);
            }
            ClassNode type = new ClassNode();
            ClassVersion version = new ClassVersion(bytes.toByteArray());
            version.restored(new ClassReader(version.lowered())).accept(type, ClassReader.SKIP_CODE);
            return type;
        }
    }

    private static void loadBoxed(InsnList code, Type type, int variable) {
        code.add(new VarInsnNode(type.getOpcode(ILOAD), variable));
        if (type.getSort() < Type.ARRAY) {
            String box = "java/lang/" + BOXES[type.getSort()];
            code.add(new MethodInsnNode(INVOKESTATIC, box, "valueOf", "(" + type.getDescriptor() + ")L" + box + ";"));
        }
    }

    /** Each hook takes the object and the value first. */
    private static MethodInsnNode hook(String name, String otherParameters) {
        String descriptor = "(Ljava/lang/Object;Ljava/lang/Object;" + otherParameters + ")V";
        return new MethodInsnNode(INVOKESTATIC, HOOKS, name, descriptor);
    }
}
