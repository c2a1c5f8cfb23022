package javalspmcp;

import java.lang.reflect.Field;
import java.util.Set;
import org.eclipse.jdt.core.dom.ASTRequestor;
import org.eclipse.jdt.internal.compiler.Compiler;
import org.eclipse.jdt.internal.compiler.ast.CompilationUnitDeclaration;
import org.eclipse.jdt.internal.compiler.ast.Location;
import org.eclipse.jdt.internal.compiler.lookup.ReferenceBinding;
import org.eclipse.jdt.internal.compiler.problem.ProblemReporter;

/**
 * A library may need a class that is missing. JDT reports that once, for whichever file it is working on, and may give
 * up on that file. What it says of a file would then depend on the other files of its batch. Without that report the
 * compiler goes on, and each use of such a class is an error of its own. ASTParser has no setting for this, but the
 * compiler lends the requestor one of its methods, and so it can be reached.
 */
final class MissingClasses {

    private MissingClasses() {}

    /** The simple names of missing classes are added to `names`. False if the compiler has not begun yet. */
    static boolean tolerate(ASTRequestor requestor, Set<String> names) {
        try {
            Object method = read(ASTRequestor.class.getDeclaredField("additionalBindingResolver"), requestor);
            if (method != null) {
                Compiler compiler = (Compiler) read(method.getClass().getDeclaredFields()[0], method);
                compiler.lookupEnvironment.problemReporter = new Tolerant(compiler.problemReporter, names);
            }
            return method != null;
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException("This version of JDT keeps its compiler elsewhere", error);
        }
    }

    private static Object read(Field field, Object owner) throws IllegalAccessException {
        field.setAccessible(true);
        return field.get(owner);
    }

    private static final class Tolerant extends ProblemReporter {

        private final Set<String> names;

        Tolerant(ProblemReporter usual, Set<String> names) {
            super(usual.policy, usual.options, usual.problemFactory);
            this.names = names;
        }

        @Override
        public void isClassPathCorrect(
            char[][] name,
            CompilationUnitDeclaration unit,
            Location location,
            boolean isImplicit,
            ReferenceBinding user
        ) {
            names.add(new String(name[name.length - 1]).replaceFirst("(?<=.)\\$.*", ""));
        }
    }
}
