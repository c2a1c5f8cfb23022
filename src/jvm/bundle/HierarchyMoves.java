package javalspmcp;

import java.util.ArrayList;
import java.util.List;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.jdt.core.Flags;
import org.eclipse.jdt.core.IField;
import org.eclipse.jdt.core.IMember;
import org.eclipse.jdt.core.IMethod;
import org.eclipse.jdt.core.IType;
import org.eclipse.jdt.core.ITypeHierarchy;
import org.eclipse.jdt.internal.corext.refactoring.structure.PullUpRefactoringProcessor;
import org.eclipse.jdt.internal.corext.refactoring.structure.PushDownRefactoringProcessor;
import org.eclipse.jdt.internal.corext.util.MethodOverrideTester;
import org.eclipse.jdt.ls.core.internal.preferences.PreferenceManager;
import org.eclipse.ltk.core.refactoring.Refactoring;
import org.eclipse.ltk.core.refactoring.RefactoringStatus;
import org.eclipse.ltk.core.refactoring.participants.ProcessorBasedRefactoring;

/** Pulls members up and pushes them down, and notes what that changes for the other types of the hierarchy. */
final class HierarchyMoves {

    private HierarchyMoves() {}

    static void pullUp(Restructuring run) throws CoreException {
        IType home = run.members.getFirst().getDeclaringType();
        PullUpRefactoringProcessor processor = new PullUpRefactoringProcessor(
            run.members.toArray(IMember[]::new),
            PreferenceManager.getCodeGenerationSettings(home.getCompilationUnit())
        );
        Refactoring refactoring = new ProcessorBasedRefactoring(processor);
        IType destination = run.starts(refactoring) ? destinationOf(run, processor, home) : null;
        if (destination == null) {
            return;
        }
        run.note("destination", destination);
        processor.setDestinationType(destination);
        processor.setCreateMethodStubs(false);
        ITypeHierarchy hierarchy = processor.getDestinationTypeHierarchy(run.monitor);
        if (!List.of(hierarchy.getAllSubtypes(destination)).contains(home)) {
            run.note("blind");
            return;
        }
        List<IMember> moved = new ArrayList<>();
        List<IMethod> declared = new ArrayList<>();
        for (IMember member : run.members) {
            if (destination.isInterface() && member instanceof IMethod method && !Flags.isStatic(method.getFlags())) {
                declared.add(method);
            } else {
                moved.add(member);
            }
        }
        processor.setMembersToMove(moved.toArray(IMember[]::new));
        processor.setAbstractMethods(declared.toArray(IMethod[]::new));
        for (IMember needed : moved.isEmpty()
            ? new IMember[0]
            : processor.getAdditionalRequiredMembersToPullUp(run.monitor)) {
            if (!moved.contains(needed) && !declared.contains(needed)) {
                run.note("along", needed);
                moved.add(needed);
            }
        }
        processor.setMembersToMove(moved.toArray(IMember[]::new));
        processor.setDeletedMethods(replacedMethods(run, processor, moved));
        List<IType> others = new ArrayList<>(List.of(hierarchy.getAllSubtypes(destination)));
        others.removeAll(List.of(hierarchy.getAllSubtypes(home)));
        others.remove(home);
        others.add(destination);
        for (IMember member : moved) {
            Traits.note(run, member);
            noteRedirected(run, member, others);
        }
        if (!run.request.all("edits").contains("false")) {
            run.finish(refactoring);
        }
    }

    private static IType destinationOf(Restructuring run, PullUpRefactoringProcessor processor, IType home)
        throws CoreException {
        RefactoringStatus status = new RefactoringStatus();
        List<IType> all = List.of(processor.getCandidateTypes(status, run.monitor));
        if (!run.passes(status)) {
            return null;
        }
        IType parent = home.newSupertypeHierarchy(run.monitor).getSuperclass(home);
        List<String> named = run.request.all("to");
        List<IType> fitting = all
            .stream()
            .filter(each ->
                named.isEmpty()
                    ? each.equals(parent) || all.size() == 1
                    : ("." + each.getFullyQualifiedName('.')).endsWith("." + named.getFirst())
            )
            .toList();
        if (fitting.size() == 1) {
            return fitting.getFirst();
        }
        run.note("choice").with(
            "names",
            all
                .stream()
                .map(each -> each.getFullyQualifiedName('.'))
                .toList()
        );
        return null;
    }

    /** The moved methods, and their exact copies in other subclasses. JDT itself drops every field of a moved name. */
    private static IMethod[] replacedMethods(
        Restructuring run,
        PullUpRefactoringProcessor processor,
        List<IMember> moved
    ) throws CoreException {
        List<IMember> gone = new ArrayList<>(moved);
        ITypeHierarchy hierarchy = processor.getDestinationTypeHierarchy(run.monitor);
        for (IMember twin : processor.getMatchingElements(run.monitor, false)) {
            if (moved.contains(twin) || twin.getDeclaringType().equals(processor.getDestinationType())) {
                continue;
            }
            boolean isCopy = false;
            for (IMember member : moved) {
                isCopy |=
                    member.getElementName().equals(twin.getElementName()) && Traits.areAlike(run, member, twin, moved);
            }
            // If a class in between keeps its own version, the copy is needed to override that, so it must stay.
            boolean isDirect = processor.getDestinationType().equals(hierarchy.getSuperclass(twin.getDeclaringType()));
            if (twin instanceof IField || (isCopy && isDirect)) {
                gone.add(twin);
                run.note("merged", twin).with("isCopy", isCopy).with("isStatic", Flags.isStatic(twin.getFlags()));
            }
        }
        return gone
            .stream()
            .filter(IMethod.class::isInstance)
            .toArray(IMethod[]::new);
    }

    static void pushDown(Restructuring run) throws CoreException {
        IType home = run.members.getFirst().getDeclaringType();
        PushDownRefactoringProcessor processor = new PushDownRefactoringProcessor(run.members.toArray(IMember[]::new));
        Refactoring refactoring = new ProcessorBasedRefactoring(processor);
        IType[] heirs = home.newTypeHierarchy(run.monitor).getSubtypes(home);
        if (heirs.length == 0 && run.request.one("hasHeirs").equals("true")) {
            run.note("blind");
            return;
        }
        if (!run.starts(refactoring)) {
            return;
        }
        for (IType heir : heirs) {
            run.note("destination", heir);
        }
        for (IMember member : run.members) {
            Traits.note(run, member);
            noteRedirected(run, member, List.of(home));
        }
        run.finish(refactoring);
    }

    /** Notes the classes among `types` that, without the method, run an inherited one of its signature. */
    private static void noteRedirected(Restructuring run, IMember member, List<IType> types) throws CoreException {
        if (!(member instanceof IMethod method) || Flags.isAbstract(method.getFlags())) {
            return;
        }
        IType home = method.getDeclaringType();
        MethodOverrideTester tester = new MethodOverrideTester(home, home.newSupertypeHierarchy(run.monitor));
        IMethod above = tester.findOverriddenMethod(method, true);
        if (above == null || Flags.isAbstract(above.getFlags())) {
            return;
        }
        for (IType type : types) {
            boolean hasOwn = !type.equals(home) && type.findMethods(method) != null;
            if (!Flags.isAbstract(type.getFlags()) && !type.isInterface() && !hasOwn) {
                run.note("redirected", method)
                    .with("text", above.getDeclaringType().getFullyQualifiedName('.'))
                    .with("names", List.of(type.getFullyQualifiedName('.')));
            }
        }
    }
}
