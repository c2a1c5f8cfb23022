package javalspmcp;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.core.runtime.IProgressMonitor;
import org.eclipse.core.runtime.NullProgressMonitor;
import org.eclipse.core.runtime.OperationCanceledException;
import org.eclipse.jdt.core.ICompilationUnit;
import org.eclipse.jdt.core.IJavaElement;
import org.eclipse.jdt.core.IMember;
import org.eclipse.jdt.core.dom.AST;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.ASTParser;
import org.eclipse.jdt.core.dom.NodeFinder;
import org.eclipse.jdt.internal.corext.refactoring.changes.CreateCompilationUnitChange;
import org.eclipse.jdt.ls.core.internal.JDTUtils;
import org.eclipse.jdt.ls.core.internal.JavaLanguageServerPlugin;
import org.eclipse.ltk.core.refactoring.Change;
import org.eclipse.ltk.core.refactoring.CompositeChange;
import org.eclipse.ltk.core.refactoring.Refactoring;
import org.eclipse.ltk.core.refactoring.RefactoringStatus;
import org.eclipse.ltk.core.refactoring.RefactoringStatusEntry;
import org.eclipse.ltk.core.refactoring.TextEditBasedChange;

/** One run of a refactoring of JDT that jdtls does not offer. It answers with JDT's objections and the new texts. */
final class Restructuring {

    final Request request;
    final List<IMember> members = new ArrayList<>();
    /** Only passes on cancellation. jdtls's own monitor would send a notification for each step of progress. */
    final IProgressMonitor monitor;
    private final Map<ICompilationUnit, ASTNode> trees = new HashMap<>();
    private final List<Json> facts = new ArrayList<>();

    private Restructuring(Request request, IProgressMonitor caller) throws CoreException {
        this.request = request;
        monitor = new NullProgressMonitor() {
            @Override
            public boolean isCanceled() {
                return caller.isCanceled();
            }
        };
        ICompilationUnit unit = JDTUtils.resolveCompilationUnit(request.one("file"));
        for (String offset : request.all("at")) {
            members.add((IMember) unit.getElementAt(Integer.parseInt(offset)));
        }
    }

    static List<Json> factsOf(Request request, IProgressMonitor monitor) throws CoreException {
        Restructuring run = new Restructuring(request, monitor);
        try {
            switch (request.one("action")) {
                case "pullUp" -> HierarchyMoves.pullUp(run);
                case "pushDown" -> HierarchyMoves.pushDown(run);
                case "encapsulate" -> MemberChanges.encapsulate(run);
                case "moveMethod" -> MemberChanges.moveMethod(run);
                case "moveStatic" -> MemberChanges.moveStatic(run);
                case "inline" -> MemberChanges.inlineUses(run);
                default -> MemberChanges.introduceParameterObject(run);
            }
        } catch (OperationCanceledException error) {
            throw error;
        } catch (RuntimeException | StackOverflowError error) {
            JavaLanguageServerPlugin.logException("A refactoring of JDT failed", error);
            run.note("failed").with("text", error.getClass().getSimpleName());
        }
        return run.facts;
    }

    Json note(String kind) {
        Json fact = new Json().with("kind", kind);
        facts.add(fact);
        return fact;
    }

    Json note(String kind, IMember member) throws CoreException {
        return note(kind)
            .with("uri", JDTUtils.toUri(member.getTypeRoot()))
            .with("start", member.getNameRange().getOffset())
            .with("name", member.getElementName());
    }

    /** The bound declaration of a method, or a field's name with its initial value. */
    ASTNode nodeOf(IMember member) throws CoreException {
        ASTNode tree = trees.computeIfAbsent(member.getCompilationUnit(), unit -> {
            ASTParser parser = ASTParser.newParser(AST.getJLSLatest());
            parser.setSource(unit);
            parser.setResolveBindings(true);
            return parser.createAST(monitor);
        });
        return NodeFinder.perform(tree, member.getNameRange()).getParent();
    }

    /** Notes JDT's objections, and says whether it can go on. */
    boolean passes(RefactoringStatus status) {
        for (RefactoringStatusEntry entry : status.getEntries()) {
            if (!entry.isInfo()) {
                note(entry.isFatalError() ? "fatal" : entry.isError() ? "error" : "warning").with(
                    "text",
                    entry.getMessage()
                );
            }
        }
        return !status.hasFatalError();
    }

    boolean starts(Refactoring refactoring) throws CoreException {
        return passes(refactoring.checkInitialConditions(monitor));
    }

    void finish(Refactoring refactoring) throws CoreException {
        if (passes(refactoring.checkFinalConditions(monitor))) {
            Change change = refactoring.createChange(monitor);
            try {
                noteTexts(change);
            } finally {
                change.dispose();
            }
        }
    }

    private void noteTexts(Change change) throws CoreException {
        switch (change) {
            case CompositeChange several -> {
                for (Change each : several.getChildren()) {
                    noteTexts(each);
                }
            }
            case CreateCompilationUnitChange made -> note("created")
                .with("uri", JDTUtils.toURI(made.getCu()))
                .with("text", made.getPreview());
            case TextEditBasedChange edit -> {
                IJavaElement element = (IJavaElement) edit.getModifiedElement();
                ICompilationUnit unit = (ICompilationUnit) element.getAncestor(IJavaElement.COMPILATION_UNIT);
                note("edited").with("uri", JDTUtils.toURI(unit)).with("text", edit.getPreviewContent(monitor));
            }
            default -> throw new IllegalStateException("JDT's change is of an unknown kind: " + change.getClass());
        }
    }
}
