package javalspmcp;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.Scope;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import com.sun.tools.javac.api.JavacTaskImpl;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;

/** The variables that code at a place can name. */
final class Names {

    private Names() {}

    static void describe(JavacTaskImpl task, TreePath place, Json site) {
        Trees trees = Trees.instance(task);
        Map<String, Object> locals = new LinkedHashMap<>();
        for (Scope scope = trees.getScope(place); scope != null; scope = scope.getEnclosingScope()) {
            for (Element each : scope.getLocalElements()) {
                if (each instanceof VariableElement && !each.getKind().isField()) {
                    locals.putIfAbsent(each.getSimpleName().toString(), each.asType());
                }
            }
        }
        Set<Object> fields = new LinkedHashSet<>();
        for (TreePath path = place; path != null; path = path.getParentPath()) {
            Element type = path.getLeaf() instanceof ClassTree ? trees.getElement(path) : null;
            if (type instanceof TypeElement) {
                if (!site.has("type")) {
                    site.with("type", task.getElements().getBinaryName((TypeElement) type));
                }
                ElementFilter.fieldsIn(task.getElements().getAllMembers((TypeElement) type)).forEach(field ->
                    fields.add(field.getSimpleName())
                );
            }
        }
        site.with("locals", locals).with("fields", fields);
    }
}
