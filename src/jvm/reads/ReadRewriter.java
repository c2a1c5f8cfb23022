package javalspmcp;

import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Starts each method that a rule names with a call of ReadProbe. */
public final class ReadRewriter implements BiFunction<String, byte[], byte[]> {

    private static final String PROVIDER = "sun/nio/fs/\\w+";
    private static final String ENVIRONMENT = "java/lang/ProcessEnvironment.*";
    private static final String MAP = "java/util/.*(Map|MapN|Hashtable|Properties)";
    private static final String PATH = "\\(Ljava/nio/file/Path;.*";

    /** A class, a method with its descriptor, the probe, and the local variables that are the probe's arguments. */
    private static final String[][] RULES = {
        { "java/io/File", "(exists|isFile|isDirectory|canRead|canExecute|length|lastModified)\\(.*", "probe", "0" },
        { "java/io/File", "(list|listFiles)\\(.*", "list", "0" },
        { "java/io/File", "(mkdir|createNewFile)\\(.*", "create", "0" },
        { "java/io/File", "renameTo\\(.*", "copy", "01" },
        { "java/io/FileInputStream", "open\\(Ljava/lang/String;.*", "read", "1" },
        { "java/io/FileOutputStream", "open\\(Ljava/lang/String;.*", "write", "1" },
        { "java/io/RandomAccessFile", "<init>\\(Ljava/io/File;Ljava/lang/String;.*", "open", "12" },
        { "java/util/zip/ZipFile", "<init>\\(Ljava/io/File;I.*", "read", "1" },
        { PROVIDER, "new\\w*Channel\\(Ljava/nio/file/Path;Ljava/util/Set;.*", "open", "12" },
        { PROVIDER, "newInputStream" + PATH, "read", "1" },
        { PROVIDER, "newDirectoryStream" + PATH, "list", "1" },
        { PROVIDER, "(checkAccess|exists|is(Directory|RegularFile|Readable)|readAttributes\\w*)" + PATH, "probe", "1" },
        { PROVIDER, "createDirectory" + PATH, "create", "1" },
        { PROVIDER, "(copy|move)" + PATH, "copy", "12" },
        { "java/lang/ProcessBuilder", "start\\(\\).*", "spawn", "0" },
        { ENVIRONMENT, "(get|containsKey)\\(Ljava/lang/Object;.*", "variable", "1" },
        { ENVIRONMENT, "getenv\\(Ljava/lang/String;.*", "variable", "0" },
        { ENVIRONMENT, "(entrySet|keySet|values)\\(.*", "allVariables", "" },
        { ".*/EnvarBasedValueSource", "getValue\\(Ljava/lang/String;.*", "expression", "1" },
        { MAP, "(get|getOrDefault|getProperty|containsKey)\\(L.*", "getProperty", "1" },
        { MAP, "(put|putIfAbsent|merge)\\(L.*", "putProperty", "12" },
    };

    @Override
    public byte[] apply(String name, byte[] bytes) {
        ClassVersion version = new ClassVersion(bytes);
        ClassReader reader = version.restored(new ClassReader(version.lowered()));
        ClassNode type = new ClassNode();
        reader.accept(type, 0);
        for (String[] rule : RULES) {
            if (name.matches(rule[0])) {
                Pattern methods = Pattern.compile(rule[1]);
                for (MethodNode method : type.methods) {
                    if (method.instructions.size() > 0 && methods.matcher(method.name + method.desc).matches()) {
                        addCall(method, rule[2], rule[3]);
                    }
                }
            }
        }
        ClassWriter writer = new ClassWriter(reader, 0);
        type.accept(writer);
        return writer.toByteArray();
    }

    private static void addCall(MethodNode method, String probe, String locals) {
        InsnList code = new InsnList();
        StringBuilder descriptor = new StringBuilder("(");
        for (char local : locals.toCharArray()) {
            code.add(new VarInsnNode(Opcodes.ALOAD, local - '0'));
            descriptor.append("Ljava/lang/Object;");
        }
        code.add(new MethodInsnNode(Opcodes.INVOKESTATIC, "javalspmcp/ReadProbe", probe, descriptor + ")V"));
        method.instructions.insert(code);
        method.maxStack = Math.max(method.maxStack, locals.length());
    }
}
