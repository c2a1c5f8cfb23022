import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.tools.ToolProvider;

/**
 * Prints what javac makes of the sources under a folder, in tab-separated lines: each declaration's kind and place,
 * then "use" or "implementation", the declaration's place and its own. A place is path:line:column of the name. Imports
 * do not count. Further arguments go to javac.
 */
public final class JavacUses extends TreePathScanner<Void, Void> {

    private record Link(String kind, Element target, Object place) {}

    private final JavacTask task;
    private final Trees trees;
    private final Map<Element, String> declared = new LinkedHashMap<>();
    private final List<Link> links = new ArrayList<>();
    private CompilationUnitTree unit;
    private String path;
    private String text;

    private JavacUses(JavacTask task) {
        this.task = task;
        trees = Trees.instance(task);
    }

    public static void main(String[] args) throws IOException {
        Path root = Path.of(args[0]);
        var compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        var sources = files.getJavaFileObjectsFromPaths(
            Files.walk(root)
                .filter(each -> each.toString().endsWith(".java"))
                .toList()
        );
        List<String> options = new ArrayList<>(List.of(args).subList(1, args.length));
        options.add("-proc:none");
        var task = (JavacTask) compiler.getTask(null, files, problem -> {}, options, null, sources);
        var units = task.parse();
        task.analyze();
        JavacUses all = new JavacUses(task);
        for (CompilationUnitTree unit : units) {
            all.unit = unit;
            all.text = unit.getSourceFile().getCharContent(true).toString();
            all.path = root.relativize(Path.of(unit.getSourceFile().toUri())).toString().replace('\\', '/');
            all.scan(unit, null);
        }
        StringBuilder out = new StringBuilder();
        all.declared.forEach((element, place) -> out.append(kindOf(element) + "\t" + place + "\n"));
        for (Link link : all.links) {
            Object place = link.place instanceof Element element ? all.declared.get(element) : link.place;
            if (all.declared.containsKey(link.target) && place != null) {
                out.append(link.kind + "\t" + all.declared.get(link.target) + "\t" + place + "\n");
            }
        }
        System.out.print(out);
    }

    private static String kindOf(Element element) {
        return element instanceof TypeElement
            ? "type"
            : element.getKind().isField()
              ? "field"
              : element.getKind().name().toLowerCase();
    }

    private String place(long offset) {
        long line = unit.getLineMap().getLineNumber(offset);
        return path + ":" + line + ":" + (offset - unit.getLineMap().getStartPosition(line) + 1);
    }

    private long start(Tree tree) {
        return trees.getSourcePositions().getStartPosition(unit, tree);
    }

    private long end(Tree tree) {
        return tree == null ? -1 : trees.getSourcePositions().getEndPosition(unit, tree);
    }

    private Element element() {
        return trees.getElement(getCurrentPath());
    }

    /** The tree does not tell where a declaration's name stands, so it is sought after the parts before it. */
    private void declare(Tree tree, CharSequence name, String follows, Tree... before) {
        long from = start(tree);
        for (Tree part : before) {
            from = Math.max(from, end(part));
        }
        Matcher found = Pattern.compile(
            "//.*|(?s:/\\*.*?\\*/)|(?<![\\w$])(" + Pattern.quote(name.toString()) + ")(?![\\w$])" + follows
        ).matcher(text);
        for (int at = (int) from; end(tree) >= 0 && found.find(at) && found.start() < end(tree); at = found.end()) {
            if (found.group(1) != null) {
                declared.put(element(), place(found.start()));
                return;
            }
        }
    }

    @Override
    public Void visitImport(ImportTree tree, Void none) {
        return null;
    }

    @Override
    public Void visitClass(ClassTree tree, Void none) {
        TypeElement type = (TypeElement) element();
        Object place = type;
        if (!tree.getSimpleName().isEmpty()) {
            declare(tree, tree.getSimpleName(), "", tree.getModifiers());
        } else if (getCurrentPath().getParentPath().getLeaf() instanceof NewClassTree creation) {
            Tree constant = getCurrentPath().getParentPath().getParentPath().getLeaf();
            place =
                end(creation.getIdentifier()) < 0
                    ? trees.getElement(new TreePath(getCurrentPath(), constant))
                    : place(start(creation.getIdentifier()));
        }
        for (TypeElement above : lineOf(type.asType(), new LinkedHashSet<>())) {
            if (above != type) {
                links.add(new Link("implementation", above, place));
                noteOverriders(type, above);
            }
        }
        return super.visitClass(tree, none);
    }

    private void noteOverriders(TypeElement type, TypeElement above) {
        for (ExecutableElement wanted : ElementFilter.methodsIn(above.getEnclosedElements())) {
            for (
                TypeElement owner = type;
                owner != null;
                owner = (TypeElement) task.getTypes().asElement(owner.getSuperclass())
            ) {
                var own = ElementFilter.methodsIn(owner.getEnclosedElements())
                    .stream()
                    .filter(each -> task.getElements().overrides(each, wanted, type))
                    .findFirst();
                if (own.isPresent()) {
                    links.add(new Link("implementation", wanted, own.get()));
                    break;
                }
            }
        }
    }

    private Set<TypeElement> lineOf(TypeMirror type, Set<TypeElement> line) {
        if (type.getKind() == TypeKind.DECLARED) {
            line.add((TypeElement) task.getTypes().asElement(type));
        }
        task.getTypes()
            .directSupertypes(type)
            .forEach(each -> lineOf(each, line));
        return line;
    }

    private void noteFunction(ExpressionTree tree) {
        for (TypeElement above : lineOf(trees.getTypeMirror(getCurrentPath()), new LinkedHashSet<>())) {
            links.add(new Link("implementation", above, place(start(tree))));
            for (ExecutableElement method : ElementFilter.methodsIn(above.getEnclosedElements())) {
                TypeElement type = (TypeElement) task.getTypes().asElement(trees.getTypeMirror(getCurrentPath()));
                boolean hasDefault =
                    type != null &&
                    ElementFilter.methodsIn(task.getElements().getAllMembers(type))
                        .stream()
                        .anyMatch(
                            each ->
                                !each.getModifiers().contains(Modifier.ABSTRACT) &&
                                task.getElements().overrides(each, method, type)
                        );
                boolean isOfObject = method
                    .toString()
                    .matches("equals\\(java.lang.Object\\)|(hashCode|toString)\\(\\)");
                if (method.getModifiers().contains(Modifier.ABSTRACT) && !hasDefault && !isOfObject) {
                    links.add(new Link("implementation", method, place(start(tree))));
                }
            }
        }
    }

    @Override
    public Void visitMethod(MethodTree tree, Void none) {
        boolean isConstructor = tree.getReturnType() == null;
        CharSequence name = isConstructor ? element().getEnclosingElement().getSimpleName() : tree.getName();
        if (!name.isEmpty()) {
            declare(tree, name, "\\s*[({]", tree.getModifiers());
        }
        return super.visitMethod(tree, none);
    }

    @Override
    public Void visitVariable(VariableTree tree, Void none) {
        if (element().getKind().isField() && element().getEnclosingElement().getKind() != ElementKind.RECORD) {
            // An array's brackets may follow the name, and other types may hold it: `List<URL> URL`.
            Tree before =
                tree.getType().getKind() == Tree.Kind.PARAMETERIZED_TYPE ? tree.getType() : tree.getModifiers();
            declare(tree, tree.getName(), "\\s*(?![\\w$.<\\s])", before);
        }
        return super.visitVariable(tree, none);
    }

    @Override
    public Void visitIdentifier(IdentifierTree tree, Void none) {
        use(tree, tree.getName(), element());
        return null;
    }

    @Override
    public Void visitMemberSelect(MemberSelectTree tree, Void none) {
        use(tree, tree.getIdentifier(), element());
        return super.visitMemberSelect(tree, none);
    }

    @Override
    public Void visitMemberReference(MemberReferenceTree tree, Void none) {
        noteFunction(tree);
        use(tree, tree.getMode() == MemberReferenceTree.ReferenceMode.NEW ? "new" : tree.getName(), element());
        return super.visitMemberReference(tree, none);
    }

    @Override
    public Void visitLambdaExpression(LambdaExpressionTree tree, Void none) {
        noteFunction(tree);
        return super.visitLambdaExpression(tree, none);
    }

    @Override
    public Void visitNewClass(NewClassTree tree, Void none) {
        Element constructor = element();
        if (tree.getClassBody() != null && tree.getClassBody().getMembers().get(0) instanceof MethodTree own) {
            // The anonymous class's own constructor does nothing but call the one that was meant.
            constructor = new TreePathScanner<Element, Void>() {
                @Override
                public Element visitMethodInvocation(MethodInvocationTree call, Void unused) {
                    return trees.getElement(new TreePath(getCurrentPath(), call.getMethodSelect()));
                }
            }.scan(new TreePath(getCurrentPath(), own.getBody()), null);
        }
        boolean isConstant = end(tree.getIdentifier()) < 0;
        links.add(
            new Link(
                "use",
                constructor,
                isConstant ? trees.getElement(getCurrentPath().getParentPath()) : place(start(tree.getIdentifier()))
            )
        );
        return super.visitNewClass(tree, none);
    }

    private void use(Tree tree, CharSequence name, Element target) {
        if (end(tree) >= 0 && text.startsWith(name.toString(), (int) end(tree) - name.length())) {
            links.add(new Link("use", target, place(end(tree) - name.length())));
        }
    }
}
