package javalspmcp;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Turns an expression into a class of its own, since a running class cannot get a new method. javac has compiled the
 * expression as a lambda at the place of the stop. The lambda's method, and the other methods that javac made for it,
 * are copied into a copy of our runner's class Expression. They reach the project's members, even private ones, through
 * invokedynamic calls that Expression links.
 */
final class Lifted implements Opcodes {

    /** The variables whose values are the entry's arguments. */
    final List<String> captured = new ArrayList<>();

    final String entry;

    private final Map<String, ClassNode> compiled = new HashMap<>();
    private final Map<String, MethodNode> copies = new HashMap<>();
    private final ClassNode node = new ClassNode();
    private final Handle linker;

    Lifted(List<byte[]> classes, byte[] template) {
        classes
            .stream()
            .map(Project::read)
            .forEach(each -> compiled.put(each.name, each));
        Handle lambda = marked();
        String name = lambda.getOwner() + "$Expression" + UUID.randomUUID().toString().substring(0, 8);
        ClassVersion version = new ClassVersion(template);
        version.restored(new ClassReader(version.lowered())).accept(
            new ClassRemapper(node, new SimpleRemapper(ASM9, "javalspmcp/Expression", name)),
            0
        );
        MethodNode link = node.methods
            .stream()
            .filter(each -> each.name.equals("link"))
            .findFirst()
            .orElseThrow();
        linker = new Handle(H_INVOKESTATIC, name, link.name, link.desc, false);
        MethodNode body = declared(lambda.getOwner(), lambda.getName(), lambda.getDesc());
        int slots = (Type.getArgumentsAndReturnSizes(body.desc) >> 2) - ((body.access & ACC_STATIC) == 0 ? 0 : 1);
        if (body.localVariables != null) {
            body.localVariables
                .stream()
                .filter(each -> each.index < slots)
                .sorted((a, b) -> a.index - b.index)
                .forEach(each -> captured.add(each.name.replaceFirst("\\$$", "")));
        }
        entry = copy(lambda.getOwner(), body).name;
    }

    String name() {
        return node.name.replace('/', '.');
    }

    byte[] bytes() {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        node.accept(writer);
        return writer.toByteArray();
    }

    private Handle marked() {
        for (ClassNode type : compiled.values()) {
            for (MethodNode method : type.methods) {
                for (AbstractInsnNode each : method.instructions) {
                    if (
                        each instanceof InvokeDynamicInsnNode call &&
                        call.bsmArgs.length > 1 &&
                        isMarker(each.getNext())
                    ) {
                        return (Handle) call.bsmArgs[1];
                    }
                }
            }
        }
        throw new Refusal("javac leaves out the code at this place, as it can never run.");
    }

    private static boolean isMarker(AbstractInsnNode next) {
        return next.getOpcode() < 0
            ? isMarker(next.getNext())
            : next instanceof MethodInsnNode call && call.owner.equals("javalspmcp/Watch") && call.name.equals("value");
    }

    /** Null for a method of another file. */
    private MethodNode declared(String owner, String name, String descriptor) {
        List<MethodNode> methods = compiled.containsKey(owner) ? compiled.get(owner).methods : List.of();
        return methods
            .stream()
            .filter(each -> each.name.equals(name) && each.desc.equals(descriptor))
            .findFirst()
            .orElse(null);
    }

    private static boolean isMadeByJavac(MethodNode method) {
        return (
            method != null &&
            (method.access & (ACC_SYNTHETIC | ACC_BRIDGE)) == ACC_SYNTHETIC &&
            !method.name.equals("<init>")
        );
    }

    private static String withReceiver(String owner, String descriptor) {
        return "(L" + owner + ";" + descriptor.substring(1);
    }

    private MethodNode copy(String owner, MethodNode method) {
        String key = owner + "." + method.name + method.desc;
        if (!copies.containsKey(key)) {
            String descriptor = (method.access & ACC_STATIC) == 0 ? withReceiver(owner, method.desc) : method.desc;
            MethodNode copy = new MethodNode(ACC_PUBLIC | ACC_STATIC, "part" + copies.size(), descriptor, null, null);
            copies.put(key, copy);
            node.methods.add(copy);
            copy.instructions = method.instructions;
            copy.tryCatchBlocks = method.tryCatchBlocks;
            for (AbstractInsnNode each : copy.instructions.toArray()) {
                AbstractInsnNode replacement = moved(each);
                if (replacement != each) {
                    copy.instructions.set(each, replacement);
                }
            }
        }
        return copies.get(key);
    }

    private AbstractInsnNode moved(AbstractInsnNode instruction) {
        if (instruction instanceof TypeInsnNode type && type.getOpcode() == NEW) {
            refuseNumbered(type.desc);
        } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
            for (int index = 0; index < dynamic.bsmArgs.length; index++) {
                dynamic.bsmArgs[index] =
                    dynamic.bsmArgs[index] instanceof Handle handle ? moved(handle) : dynamic.bsmArgs[index];
            }
        } else if (instruction instanceof FieldInsnNode field && !field.owner.startsWith("java/")) {
            if (field.name.startsWith("$SwitchMap")) {
                throw new Refusal("A switch on an enum cannot be evaluated at a stop.");
            }
            boolean isRead = field.getOpcode() == GETFIELD || field.getOpcode() == GETSTATIC;
            String descriptor = isRead ? "()" + field.desc : "(" + field.desc + ")V";
            return linked(isRead ? "get" : "put", field.owner, field.name, descriptor, field.getOpcode() < GETFIELD);
        } else if (instruction instanceof MethodInsnNode call && !call.name.equals("<init>")) {
            MethodNode target = declared(call.owner, call.name, call.desc);
            if (isMadeByJavac(target)) {
                MethodNode copy = copy(call.owner, target);
                return new MethodInsnNode(INVOKESTATIC, node.name, copy.name, copy.desc);
            }
            if (call.getOpcode() == INVOKESPECIAL && (target == null || (target.access & ACC_PRIVATE) == 0)) {
                throw new Refusal("A call through super cannot be evaluated at a stop.");
            }
            if (!call.owner.matches("(java/|javalspmcp/|\\[).*")) {
                return linked("call", call.owner, call.name, call.desc, call.getOpcode() == INVOKESTATIC);
            }
        }
        return instruction;
    }

    /** Refuses an anonymous class, since its number may belong to another class in the running code. */
    private static void refuseNumbered(String type) {
        if (type.matches(".*\\$\\d+")) {
            throw new Refusal("An anonymous class cannot be evaluated at a stop. A lambda can.");
        }
    }

    /** A reference to a private method becomes one to a method of ours that calls it. */
    private Handle moved(Handle handle) {
        MethodNode target = declared(handle.getOwner(), handle.getName(), handle.getDesc());
        if (target == null || handle.getTag() == H_NEWINVOKESPECIAL) {
            return handle;
        }
        MethodNode copy = copy(handle.getOwner(), isMadeByJavac(target) ? target : callerOf(handle.getOwner(), target));
        return new Handle(H_INVOKESTATIC, node.name, copy.name, copy.desc, false);
    }

    private static MethodNode callerOf(String owner, MethodNode target) {
        boolean isStatic = (target.access & ACC_STATIC) != 0;
        String descriptor = isStatic ? target.desc : withReceiver(owner, target.desc);
        MethodNode caller = new MethodNode(ACC_STATIC, target.name + "$caller", descriptor, null, null);
        int slot = 0;
        for (Type each : Type.getArgumentTypes(descriptor)) {
            caller.instructions.add(new VarInsnNode(each.getOpcode(ILOAD), slot));
            slot += each.getSize();
        }
        caller.instructions.add(
            new MethodInsnNode(isStatic ? INVOKESTATIC : INVOKEVIRTUAL, owner, target.name, target.desc)
        );
        caller.instructions.add(new InsnNode(Type.getReturnType(descriptor).getOpcode(IRETURN)));
        return caller;
    }

    private AbstractInsnNode linked(String how, String owner, String name, String descriptor, boolean isStatic) {
        String whole = isStatic ? descriptor : withReceiver(owner, descriptor);
        return new InvokeDynamicInsnNode(how, whole, linker, owner.replace('/', '.'), name, isStatic ? 0 : 1);
    }
}
