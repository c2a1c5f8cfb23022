package javalspmcp;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** A reference in bytecode that the JVM must resolve. One to a class has no name. */
record Link(String type, String name, String descriptor, boolean isStatic) {
    static Link to(String type) {
        return new Link(type, null, null, false);
    }

    static List<Link> in(MethodNode method) {
        List<Link> links = new ArrayList<>();
        for (AbstractInsnNode each : method.instructions) {
            int code = each.getOpcode();
            if (each instanceof MethodInsnNode call) {
                links.add(new Link(call.owner, call.name, call.desc, code == Opcodes.INVOKESTATIC));
            } else if (each instanceof FieldInsnNode field) {
                links.add(new Link(field.owner, field.name, field.desc, code <= Opcodes.PUTSTATIC));
            } else if (each instanceof TypeInsnNode type) {
                links.add(to(type.desc));
            } else if (each instanceof LdcInsnNode constant && constant.cst instanceof Type type) {
                links.add(to(type.getInternalName()));
            } else if (each instanceof InvokeDynamicInsnNode lambda) {
                Stream.of(lambda.bsmArgs)
                    .filter(Handle.class::isInstance)
                    .forEach(to -> links.add(of((Handle) to)));
            }
        }
        links.removeIf(link -> link.type.startsWith("[") || link.type.startsWith("("));
        return links;
    }

    private static Link of(Handle handle) {
        boolean isStatic = List.of(Opcodes.H_INVOKESTATIC, Opcodes.H_GETSTATIC, Opcodes.H_PUTSTATIC).contains(
            handle.getTag()
        );
        return new Link(handle.getOwner(), handle.getName(), handle.getDesc(), isStatic);
    }

    Json data() {
        boolean isMethod = name != null && descriptor.startsWith("(");
        return new Json()
            .with("type", type.replace('/', '.'))
            .with("name", name)
            .with(
                "parameters",
                isMethod ? Stream.of(Type.getArgumentTypes(descriptor)).map(Type::getClassName).toList() : null
            );
    }
}
