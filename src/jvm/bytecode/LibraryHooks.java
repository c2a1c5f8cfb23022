package javalspmcp;

import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** The calls of probes in the JDK and in test frameworks, at the places where a test gets an input or shared state. */
final class LibraryHooks {

    /** Spring keeps an application context from one test class to the next. */
    private static final String CONTEXTS =
        "org/springframework/test/context/cache/DefaultCacheAwareContextLoaderDelegate";

    /** Jupiter's extensions keep objects here, such as a server that all classes share. */
    private static final String STORE = "org/junit/jupiter/engine/execution/NamespaceAwareStore";

    private static final Pattern FILES = Pattern.compile(
        "java/io/(File|FileInputStream|RandomAccessFile)|sun/nio/fs/\\w+FileSystemProvider"
    );

    private static final Pattern RUNTIME = Pattern.compile(
        "java/lang/(System|Class|ClassLoader|ProcessBuilder|ProcessEnvironment(\\$StringEnvironment)?)" +
            "|java/util/(Properties|Hashtable)"
    );

    private static final String ONE_OBJECT = "(Ljava/lang/Object;)V";
    private static final String TWO_OBJECTS = "(Ljava/lang/Object;Ljava/lang/Object;)V";

    private LibraryHooks() {}

    static boolean covers(String name) {
        return (
            name.equals(CONTEXTS) ||
            name.equals(STORE) ||
            FILES.matcher(name).matches() ||
            RUNTIME.matcher(name).matches()
        );
    }

    static void addTo(ClassNode type, MethodNode method) {
        if (FILES.matcher(type.name).matches()) {
            hookFiles(type, method);
        } else if (RUNTIME.matcher(type.name).matches()) {
            hookRuntime(type.name.substring(type.name.lastIndexOf('/') + 1) + "." + method.name, method);
        } else if (type.name.equals(CONTEXTS) && method.name.equals("loadContext")) {
            onReturn(method, () -> call("SharedState", "kept", TWO_OBJECTS, new InsnNode(Opcodes.ACONST_NULL)));
        } else if (type.name.equals(STORE) && method.name.equals("put")) {
            method.instructions.insert(call("SharedState", "kept", TWO_OBJECTS, load(2), load(1)));
        } else if (type.name.equals(STORE) && method.name.matches("get|remove|(getOrC|c)omputeIfAbsent")) {
            onReturn(method, () -> call("SharedState", "kept", TWO_OBJECTS, load(1)));
        }
    }

    private static void hookRuntime(String name, MethodNode method) {
        InsnList code = method.instructions;
        boolean isStatic = (method.access & Opcodes.ACC_STATIC) != 0;
        if (name.equals("ProcessBuilder.start")) {
            code.insert(call("JdkProbe", "spawn", "()V"));
        } else if (name.equals("System.getProperty")) {
            code.insert(call("JdkProbe", "property", ONE_OBJECT, load(0)));
        } else if (name.equals("System.getProperties")) {
            code.insert(call("JdkProbe", "properties", "()V"));
        } else if (name.matches("(Properties|Hashtable)\\.(getProperty|get|getOrDefault|containsKey)")) {
            code.insert(call("JdkProbe", "entry", TWO_OBJECTS, load(0), load(1)));
        } else if (name.equals("System.getenv") && method.desc.startsWith("()")) {
            code.insert(call("JdkProbe", "environment", "()V"));
        } else if (name.matches("System\\.getenv|ProcessEnvironment.*\\.(get|containsKey)")) {
            code.insert(call("JdkProbe", "variable", ONE_OBJECT, load(isStatic ? 0 : 1)));
        } else if (name.matches("Class\\.forName|ClassLoader\\.loadClass")) {
            onReturn(method, () -> call("JdkProbe", "found", ONE_OBJECT));
        }
    }

    private static void hookFiles(ClassNode type, MethodNode method) {
        String kind = kindOf(method.name);
        boolean isFile = type.name.equals("java/io/File");
        boolean takesPath = method.desc.matches("\\(Ljava/(lang/String|nio/file/Path);.*");
        if (kind != null && (isFile || takesPath) && (method.access & Opcodes.ACC_STATIC) == 0) {
            String descriptor = "(Ljava/lang/Object;Ljava/lang/String;)V";
            method.instructions.insert(
                call("FileProbe", "touch", descriptor, load(isFile ? 0 : 1), new LdcInsnNode(kind))
            );
        }
    }

    private static String kindOf(String method) {
        if (method.matches("open|copy|move|renameTo|new\\w*Channel|newInputStream")) {
            return "file";
        }
        if (method.matches("length|readAttributes\\w*")) {
            return "size";
        }
        if (method.matches("list|listFiles|newDirectoryStream")) {
            return "list";
        }
        return method.matches("exists|is(File|Directory|RegularFile|Readable)|canRead|checkAccess") ? "stat" : null;
    }

    /** The hook gets the object that is returned as its first argument. */
    private static void onReturn(MethodNode method, Supplier<InsnList> hook) {
        for (AbstractInsnNode each : method.instructions.toArray()) {
            if (each.getOpcode() == Opcodes.ARETURN) {
                method.instructions.insertBefore(each, new InsnNode(Opcodes.DUP));
                method.instructions.insertBefore(each, hook.get());
            }
        }
    }

    private static VarInsnNode load(int variable) {
        return new VarInsnNode(Opcodes.ALOAD, variable);
    }

    private static InsnList call(String owner, String method, String descriptor, AbstractInsnNode... arguments) {
        InsnList code = new InsnList();
        for (AbstractInsnNode each : arguments) {
            code.add(each);
        }
        code.add(Instrumenter.probe(owner, method, descriptor));
        return code;
    }
}
