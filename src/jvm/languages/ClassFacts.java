package javalspmcp;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InnerClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** What a class file declares and uses, with lines. src/compile/class-facts.ts has the types. */
final class ClassFacts {

    /** What the compilers call for their own ends. */
    private static final Pattern RUNTIME = Pattern.compile(
        "(kotlin/jvm/internal|org/codehaus/groovy|groovy/lang|scala/runtime|org/spockframework)/.*"
    );

    private final ClassNode type = new ClassNode();
    private final SourceMap map;
    private final Map<String, Json> uses = new LinkedHashMap<>();
    private final Set<String> types = new TreeSet<>();

    ClassFacts(byte[] bytes) {
        ClassVersion version = new ClassVersion(bytes);
        version.restored(new ClassReader(version.lowered())).accept(type, ClassReader.SKIP_FRAMES);
        map = new SourceMap(type.sourceDebug);
    }

    Json data() {
        collectTypes();
        List<Json> members = new ArrayList<>();
        for (FieldNode field : type.fields) {
            members.add(new Json().with("name", field.name).with("access", field.access));
        }
        type.methods.forEach(method -> members.add(describe(method)));
        InnerClassNode own = type.innerClasses
            .stream()
            .filter(inner -> inner.name.equals(type.name))
            .findFirst()
            .orElse(null);
        boolean isLocal = type.outerClass != null || (own != null && own.outerName == null);
        return new Json()
            .with("name", dotted(type.name))
            .with("sourceFile", type.sourceFile)
            .with("access", own == null ? type.access : own.access)
            .with("outer", dotted(own != null && own.outerName != null ? own.outerName : type.outerClass))
            .with("isLocal", isLocal)
            .with("supertypes", supertypes())
            .with("members", members)
            .with("uses", uses.values())
            .with("types", types)
            .with("metadata", metadata())
            .with("api", isLocal ? null : api());
    }

    private List<String> supertypes() {
        List<String> names = new ArrayList<>();
        if (type.superName != null) {
            names.add(dotted(type.superName));
        }
        type.interfaces.forEach(name -> names.add(dotted(name)));
        return names;
    }

    private Json describe(MethodNode method) {
        IntSummaryStatistics lines = new IntSummaryStatistics();
        int line = 0;
        for (AbstractInsnNode each : method.instructions) {
            if (each instanceof LineNumberNode) {
                line = ((LineNumberNode) each).line;
                if (!map.isInlined(line)) {
                    lines.accept(line);
                }
            } else if ((method.access & Opcodes.ACC_BRIDGE) == 0) {
                noteUse(each, line);
            }
        }
        return new Json()
            .with("name", method.name)
            .with("access", method.access)
            .with("parameters", parametersOf(method.desc))
            .with("lines", lines.getCount() == 0 ? null : Arrays.asList(lines.getMin(), lines.getMax()))
            .with("title", titleOf(method));
    }

    /** Spock renames a feature's method, and keeps its name in an annotation. */
    private static Object titleOf(MethodNode method) {
        List<AnnotationNode> annotations = method.visibleAnnotations;
        for (AnnotationNode each : annotations == null ? new ArrayList<AnnotationNode>() : annotations) {
            if (each.desc.endsWith("/FeatureMetadata;")) {
                return each.values.get(each.values.indexOf("name") + 1);
            }
        }
        return null;
    }

    private void noteUse(AbstractInsnNode instruction, int line) {
        if (instruction instanceof MethodInsnNode) {
            MethodInsnNode call = (MethodInsnNode) instruction;
            add(call.name.equals("<init>") ? "new" : "call", call.owner, call.name, call.desc, line);
        } else if (instruction instanceof FieldInsnNode) {
            FieldInsnNode field = (FieldInsnNode) instruction;
            boolean writes = field.getOpcode() == Opcodes.PUTFIELD || field.getOpcode() == Opcodes.PUTSTATIC;
            add(writes ? "write" : "read", field.owner, field.name, null, line);
        } else if (instruction instanceof InvokeDynamicInsnNode) {
            InvokeDynamicInsnNode site = (InvokeDynamicInsnNode) instruction;
            if (site.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")) {
                Handle body = (Handle) site.bsmArgs[1];
                add("reference", body.getOwner(), body.getName(), body.getDesc(), line);
                String function = Type.getReturnType(site.desc).getInternalName();
                add("lambda", function, site.name, site.bsmArgs[0].toString(), line);
            }
        }
    }

    private void add(String kind, String owner, String name, String descriptor, int line) {
        if (line == 0 || RUNTIME.matcher(owner).matches()) {
            return;
        }
        Json use = new Json()
            .with("kind", kind)
            .with("owner", dotted(owner))
            .with("name", name)
            .with("parameters", descriptor == null ? null : parametersOf(descriptor))
            .with("line", map.lineOf(line))
            .with("fileOf", map.classOf(line));
        uses.put(Json.of(use), use);
    }

    private void collectTypes() {
        Remapper collector = new Remapper(Opcodes.ASM9) {
            @Override
            public String map(String name) {
                if (!RUNTIME.matcher(name).matches()) {
                    types.add(dotted(name));
                }
                return name;
            }
        };
        type.accept(new ClassRemapper(new ClassNode(), collector));
    }

    private String metadata() {
        ClassNode alone = blank();
        alone.visibleAnnotations = type.visibleAnnotations;
        return digest(alone);
    }

    /** The same digests as javac gives for a Java class. This empties the class. */
    private Json api() {
        Map<String, String> members = new TreeMap<>();
        StringBuilder unnamed = new StringBuilder();
        for (FieldNode field : type.fields) {
            ClassNode alone = blank();
            alone.fields.add(field);
            members.merge(field.name, digest(alone), String::concat);
            unnamed.append((field.access & Opcodes.ACC_ENUM) != 0 ? field.name : "");
        }
        for (MethodNode method : type.methods) {
            if ((method.access & Opcodes.ACC_SYNTHETIC) == 0 && (method.access & Opcodes.ACC_PRIVATE) == 0) {
                ClassNode alone = blank();
                method.instructions.clear();
                alone.methods.add(method);
                members.merge(method.name, digest(alone), String::concat);
                unnamed.append((method.access & Opcodes.ACC_ABSTRACT) != 0 ? digest(alone) : "");
            }
        }
        type.fields.clear();
        type.methods.clear();
        type.sourceDebug = null;
        type.nestMembers = null;
        type.invisibleAnnotations = null;
        type.innerClasses.removeIf(inner -> !type.name.equals(inner.name) && !type.name.equals(inner.outerName));
        if (type.visibleAnnotations != null) {
            // These describe the members once more, and javac reads neither.
            type.visibleAnnotations.removeIf(each -> each.desc.matches("L(kotlin/Metadata|scala/reflect/.*);"));
        }
        type.attrs = null;
        List<String> supertypes = supertypes();
        supertypes.removeIf(name -> name.startsWith("java."));
        return new Json()
            .with("name", dotted(type.name))
            .with("shape", digest(type) + unnamed)
            .with("members", members)
            .with("supertypes", supertypes)
            .with("isAbstract", (type.access & Opcodes.ACC_ABSTRACT) != 0);
    }

    private ClassNode blank() {
        ClassNode alone = new ClassNode();
        alone.visit(type.version, 0, type.name, null, "java/lang/Object", null);
        return alone;
    }

    private static String digest(ClassNode part) {
        ClassWriter writer = new ClassWriter(0);
        part.accept(writer);
        return Long.toString(UUID.nameUUIDFromBytes(writer.toByteArray()).getLeastSignificantBits(), 36);
    }

    private static List<String> parametersOf(String descriptor) {
        List<String> names = new ArrayList<>();
        for (Type each : Type.getArgumentTypes(descriptor)) {
            names.add(each.getClassName());
        }
        return names;
    }

    private static String dotted(String name) {
        return name == null ? null : name.replace('/', '.');
    }
}
