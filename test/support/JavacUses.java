import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

/**
 * Prints what javac makes of the sources under a folder, one tab-separated line each:
 * "method" and the place of its declaration, or "use", that place and the place of a use.
 * A place is path:line:column of the name.
 */
public class JavacUses {
    public static void main(String[] args) throws Exception {
        Path root = Path.of(args[0]);
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        var paths = Files.walk(root).filter(path -> path.toString().endsWith(".java")).toList();
        var task = (JavacTask) compiler.getTask(
                null, files, problem -> {}, List.of("-proc:none"), null, files.getJavaFileObjectsFromPaths(paths));
        var units = task.parse();
        task.analyze();
        Trees trees = Trees.instance(task);
        SourcePositions positions = trees.getSourcePositions();
        Map<ExecutableElement, String> declared = new LinkedHashMap<>();
        List<Map.Entry<Element, String>> uses = new ArrayList<>();
        for (CompilationUnitTree unit : units) {
            String text = unit.getSourceFile().getCharContent(true).toString();
            String path = root.relativize(Path.of(unit.getSourceFile().toUri())).toString().replace('\\', '/');
            new TreePathScanner<Void, Void>() {
                String place(long offset) {
                    long line = unit.getLineMap().getLineNumber(offset);
                    return path + ":" + line + ":" + (offset - unit.getLineMap().getStartPosition(line) + 1);
                }

                void use(Tree tree, Name name) {
                    long end = positions.getEndPosition(unit, tree);
                    if (end >= 0) uses.add(new AbstractMap.SimpleEntry<>(trees.getElement(getCurrentPath()), place(end - name.length())));
                }

                @Override
                public Void visitMethod(MethodTree tree, Void none) {
                    long from = tree.getReturnType() == null ? -1 : positions.getEndPosition(unit, tree.getReturnType());
                    if (from >= 0) {
                        String place = place(text.indexOf(tree.getName().toString(), (int) from));
                        declared.put((ExecutableElement) trees.getElement(getCurrentPath()), place);
                    }
                    return super.visitMethod(tree, none);
                }

                @Override
                public Void visitIdentifier(IdentifierTree tree, Void none) {
                    use(tree, tree.getName());
                    return null;
                }

                @Override
                public Void visitMemberSelect(MemberSelectTree tree, Void none) {
                    use(tree, tree.getIdentifier());
                    return super.visitMemberSelect(tree, none);
                }

                @Override
                public Void visitMemberReference(MemberReferenceTree tree, Void none) {
                    use(tree, tree.getName());
                    return super.visitMemberReference(tree, none);
                }
            }.scan(unit, null);
        }
        StringBuilder out = new StringBuilder();
        declared.values().forEach(place -> out.append("method\t" + place + "\n"));
        for (var use : uses) {
            if (declared.containsKey(use.getKey())) out.append("use\t" + declared.get(use.getKey()) + "\t" + use.getValue() + "\n");
        }
        System.out.print(out);
    }
}
