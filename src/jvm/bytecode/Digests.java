package javalspmcp;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Prints, for each class file named on a line of its input, a digest of each block of code and of all else, with the
 * classes that these refer to. Each is written as a class of its own, so that no digest depends on the constant pool.
 */
public final class Digests {

    private Digests() {}

    public static void main(String[] args) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String file = input.readLine(); file != null; file = input.readLine()) {
            byte[] bytes = Files.readAllBytes(Paths.get(file));
            CRC32 checksum = new CRC32();
            checksum.update(bytes, 0, bytes.length);
            try {
                ClassNode type = new ClassNode();
                ClassVersion version = new ClassVersion(bytes);
                version.restored(new ClassReader(version.lowered())).accept(type, ClassReader.SKIP_FRAMES);
                System.out.println(Json.of(describe(type).with("checksum", checksum.getValue())));
            } catch (RuntimeException error) {
                System.err.println(Paths.get(file).getFileName() + " could not be read: " + error);
                System.exit(1);
            }
        }
    }

    private static Json describe(ClassNode type) throws NoSuchAlgorithmException {
        Map<String, Json> blocks = new LinkedHashMap<>();
        for (MethodNode method : type.methods) {
            addBlocks(type, method, blocks);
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
            // The first block of the method has these, and ASM needs them to match the descriptor.
            method.visibleParameterAnnotations = null;
            method.invisibleParameterAnnotations = null;
            method.visibleAnnotableParameterCount = 0;
            method.invisibleAnnotableParameterCount = 0;
        }
        Json shape = new Json().with("digest", digest).with("refs", refs(type));
        return new Json().with("name", type.name).with("shape", shape).with("blocks", blocks);
    }

    /**
     * A block's digest has its code, where it jumps and who catches for it, all by the numbers of blocks. So a run that
     * meets only unchanged blocks takes the same way as before. The first has the header too. This empties the method.
     */
    private static void addBlocks(ClassNode type, MethodNode method, Map<String, Json> all)
        throws NoSuchAlgorithmException {
        List<List<AbstractInsnNode>> blocks = Blocks.of(method);
        Map<AbstractInsnNode, String> places = new HashMap<>();
        for (int index = 0; index < blocks.size(); index++) {
            for (int offset = 0; offset < blocks.get(index).size(); offset++) {
                places.put(blocks.get(index).get(offset), index + "." + offset);
            }
        }
        List<MethodNode> parts = new ArrayList<>();
        blocks.forEach(block -> parts.add(partOf(method, block, places)));
        List<Set<Integer>> lines = blocks.stream().map(Digests::linesOf).collect(Collectors.toList());
        method.instructions.clear();
        method.tryCatchBlocks.clear();
        method.maxStack = 0;
        method.maxLocals = 0;
        method.localVariables = null;
        method.visibleLocalVariableAnnotations = null;
        method.invisibleLocalVariableAnnotations = null;
        for (int index = 0; index < blocks.size(); index++) {
            ClassNode alone = new ClassNode();
            alone.visit(type.version, 0, type.name, null, "java/lang/Object", null);
            alone.methods.addAll(index == 0 ? Arrays.asList(method, parts.get(0)) : parts.subList(index, index + 1));
            Json part = new Json()
                .with("digest", digest(alone))
                .with("refs", refs(alone))
                .with("lines", lines.get(index));
            if (index == 0 && (method.access & Opcodes.ACC_STATIC) == 0 && !method.name.equals("<init>")) {
                part.with("needsInstance", true);
            }
            all.put(method.name + method.desc + "@" + index, part);
        }
    }

    private static MethodNode partOf(
        MethodNode method,
        List<AbstractInsnNode> block,
        Map<AbstractInsnNode, String> places
    ) {
        MethodNode part = new MethodNode(0, "block", "()V", null, null);
        LabelNode here = new LabelNode();
        part.instructions.add(here);
        for (AbstractInsnNode each : block) {
            Map<LabelNode, LabelNode> labels = new HashMap<>();
            for (LabelNode target : Blocks.targetsOf(each)) {
                labels.put(target, here);
                part.visitLdcInsn(places.get(Blocks.instructionAt(target)));
            }
            int at = method.instructions.indexOf(each);
            for (TryCatchBlockNode range : method.tryCatchBlocks) {
                if (method.instructions.indexOf(range.start) <= at && at < method.instructions.indexOf(range.end)) {
                    part.visitLdcInsn(range.type + " " + places.get(Blocks.instructionAt(range.handler)));
                }
            }
            part.instructions.add(each.clone(labels));
        }
        return part;
    }

    private static Set<Integer> linesOf(List<AbstractInsnNode> block) {
        Set<Integer> lines = new TreeSet<>();
        for (AbstractInsnNode each : block) {
            AbstractInsnNode before = each.getPrevious();
            while (
                before != null && !(before instanceof LineNumberNode) && (lines.isEmpty() || before.getOpcode() < 0)
            ) {
                before = before.getPrevious();
            }
            if (before instanceof LineNumberNode) {
                lines.add(((LineNumberNode) before).line);
            }
        }
        return lines;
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
