package javalspmcp;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.core.runtime.IProgressMonitor;
import org.eclipse.core.runtime.NullProgressMonitor;
import org.eclipse.core.runtime.OperationCanceledException;
import org.eclipse.jdt.core.ICompilationUnit;
import org.eclipse.jdt.core.IJavaProject;
import org.eclipse.jdt.core.JavaCore;
import org.eclipse.jdt.core.dom.AST;
import org.eclipse.jdt.core.dom.ASTParser;
import org.eclipse.jdt.core.dom.ASTRequestor;
import org.eclipse.jdt.internal.core.CompilationUnit;
import org.eclipse.jdt.internal.core.DefaultWorkingCopyOwner;
import org.eclipse.jdt.internal.core.PackageFragment;
import org.eclipse.jdt.ls.core.internal.JDTUtils;

/** Resolves the bindings in source files, without the method bodies that cannot matter to the request. */
final class Units {

    /** The compiler holds a whole batch in memory. */
    private static final int BATCH = 250;

    private Units() {}

    static void bind(Request request, Collector collector, IProgressMonitor monitor) {
        Map<IJavaProject, List<Trimmed>> byProject = new LinkedHashMap<>();
        Staged staged = Staged.of(request);
        List<String> uris = request.all("file");
        for (int index = 0; index < uris.size(); index++) {
            ICompilationUnit unit = at(uris.get(index));
            String text = staged == null ? null : staged.textOf(unit);
            Trimmed trimmed = new Trimmed(unit, text, index, request.all("skip").get(index));
            byProject.computeIfAbsent(unit.getJavaProject(), project -> new ArrayList<>()).add(trimmed);
        }
        byProject.forEach((project, units) -> {
            for (int from = 0; from < units.size(); from += BATCH) {
                bind(project, units.subList(from, Math.min(from + BATCH, units.size())), staged, collector, monitor);
            }
        });
    }

    static ICompilationUnit at(String uri) {
        ICompilationUnit unit = JDTUtils.resolveCompilationUnit(uri);
        if (unit == null) {
            throw new IllegalStateException("jdtls does not know " + uri);
        }
        return unit;
    }

    private static void bind(
        IJavaProject project,
        List<Trimmed> units,
        Staged staged,
        Collector collector,
        IProgressMonitor monitor
    ) {
        ASTParser parser = ASTParser.newParser(AST.getJLSLatest());
        parser.setProject(project);
        parser.setWorkingCopyOwner(staged);
        Map<String, String> options = project.getOptions(true);
        options.put(
            JavaCore.COMPILER_DOC_COMMENT_SUPPORT,
            collector.readsJavadoc ? JavaCore.ENABLED : JavaCore.DISABLED
        );
        parser.setCompilerOptions(options);
        parser.setResolveBindings(true);
        parser.setStatementsRecovery(true);
        List<Trimmed> left = new ArrayList<>(units);
        ASTRequestor requestor = new ASTRequestor() {
            @Override
            public void acceptAST(ICompilationUnit source, org.eclipse.jdt.core.dom.CompilationUnit bound) {
                left.removeIf(each -> each == source);
                collector.collect(((Trimmed) source).index, bound);
                collector.noteErrors(((Trimmed) source).index, bound);
            }
        };
        // jdtls would send the client a notification for each step of progress.
        parser.createASTs(
            units.toArray(new ICompilationUnit[0]),
            new String[0],
            requestor,
            new NullProgressMonitor() {
                private boolean isTolerant;

                /** The compiler asks this before it reads a file or looks up a type, so it is our first chance. */
                @Override
                public boolean isCanceled() {
                    isTolerant = isTolerant || MissingClasses.tolerate(requestor, collector.missingClasses);
                    return monitor.isCanceled();
                }
            }
        );
        if (monitor.isCanceled()) {
            throw new OperationCanceledException();
        }
        // When the compiler gives up on a file, it drops the rest of the batch without a word. Those are bound again.
        if (units.size() == 1) {
            left.forEach(each -> collector.noteUnbound(each.index, each.getContents().length));
        } else if (!left.isEmpty()) {
            bind(project, left.subList(0, 1), staged, collector, monitor);
            int half = (left.size() + 1) / 2;
            for (List<Trimmed> rest : List.of(left.subList(1, half), left.subList(half, left.size()))) {
                if (!rest.isEmpty()) {
                    bind(project, rest, staged, collector, monitor);
                }
            }
        }
    }

    /** A file in which some ranges are replaced by spaces, so that every offset stays the same. */
    private static final class Trimmed extends CompilationUnit {

        /** Null for the text on disk. */
        private final String staged;
        private final int index;
        private final String skip;

        Trimmed(ICompilationUnit unit, String staged, int index, String skip) {
            super((PackageFragment) unit.getParent(), unit.getElementName(), DefaultWorkingCopyOwner.PRIMARY);
            this.staged = staged;
            this.index = index;
            this.skip = skip;
        }

        @Override
        public char[] getContents() {
            char[] text = staged == null ? super.getContents().clone() : staged.toCharArray();
            String[] offsets = skip.split(",");
            for (int pair = 0; pair + 1 < offsets.length; pair += 2) {
                int end = Math.min(Integer.parseInt(offsets[pair + 1]), text.length);
                for (int at = Integer.parseInt(offsets[pair]); at < end; at++) {
                    text[at] = ' ';
                }
            }
            return text;
        }
    }
}
