package javalspmcp;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Prints, for each class file named on a line of its input, a digest of each method and of all else, with the classes
 * that these refer to. Each part is written as a class of its own, so that no digest depends on the constant pool.
 */
public final class Digests {

    private Digests() {}

    public static void main(String[] args) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String file = input.readLine(); file != null; file = input.readLine()) {
            ClassNode type = new ClassNode();
            new ClassReader(Files.readAllBytes(Paths.get(file))).accept(type, ClassReader.SKIP_FRAMES);
            System.out.println(Json.of(describe(type)));
        }
    }

    private static Json describe(ClassNode type) throws NoSuchAlgorithmException {
        Map<String, Json> methods = new LinkedHashMap<>();
        for (MethodNode method : type.methods) {
            for (AbstractInsnNode each : method.instructions.toArray()) {
                if (each instanceof LineNumberNode) {
                    method.instructions.remove(each);
                }
            }
            ClassNode alone = new ClassNode();
            alone.visit(type.version, 0, type.name, null, "java/lang/Object", null);
            alone.methods.add(method);
            methods.put(method.name + method.desc, new Json().with("digest", digest(alone)).with("refs", refs(alone)));
            method.instructions.clear();
        }
        type.methods.removeIf(Digests::runsOnlyWhenCalled);
        type.innerClasses.removeIf(inner -> !type.name.equals(inner.name) && !type.name.equals(inner.outerName));
        type.nestMembers = null;
        String digest = digest(type);
        // What reflection on the class leads to: supertypes, annotations and the types of fields.
        type.innerClasses.clear();
        type.nestHostClass = null;
        for (MethodNode method : type.methods) {
            method.desc = "()V";
            method.signature = null;
        }
        Json shape = new Json().with("digest", digest).with("refs", refs(type));
        return new Json().with("name", type.name).with("shape", shape).with("methods", methods);
    }

    /** To add or remove such a method changes nothing unless other code changes too. */
    private static boolean runsOnlyWhenCalled(MethodNode method) {
        return (
            (method.access & Opcodes.ACC_PRIVATE) != 0 &&
            method.visibleAnnotations == null &&
            !method.name.matches("<init>|(read|write)(Object\\w*|Resolve|Replace)")
        );
    }

    private static String digest(ClassNode type) throws NoSuchAlgorithmException {
        ClassWriter writer = new ClassWriter(0);
        type.accept(writer);
        byte[] hash = MessageDigest.getInstance("SHA-1").digest(writer.toByteArray());
        return Base64.getEncoder().encodeToString(hash).substring(0, 12);
    }

    private static Set<String> refs(ClassNode type) {
        Set<String> names = new TreeSet<>();
        Remapper collector = new Remapper(Opcodes.ASM9) {
            @Override
            public String map(String name) {
                if (!name.startsWith("java/") && !name.equals(type.name)) {
                    names.add(name);
                }
                return name;
            }
        };
        type.accept(new ClassRemapper(new ClassNode(), collector));
        return names;
    }
}
