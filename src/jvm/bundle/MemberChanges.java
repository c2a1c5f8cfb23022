package javalspmcp;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.jdt.core.Flags;
import org.eclipse.jdt.core.ICompilationUnit;
import org.eclipse.jdt.core.IField;
import org.eclipse.jdt.core.IMember;
import org.eclipse.jdt.core.IMethod;
import org.eclipse.jdt.core.IType;
import org.eclipse.jdt.core.dom.CompilationUnit;
import org.eclipse.jdt.core.dom.IVariableBinding;
import org.eclipse.jdt.core.dom.MethodDeclaration;
import org.eclipse.jdt.core.refactoring.descriptors.IntroduceParameterObjectDescriptor;
import org.eclipse.jdt.core.refactoring.descriptors.IntroduceParameterObjectDescriptor.Parameter;
import org.eclipse.jdt.internal.corext.refactoring.code.InlineConstantRefactoring;
import org.eclipse.jdt.internal.corext.refactoring.code.InlineMethodRefactoring;
import org.eclipse.jdt.internal.corext.refactoring.sef.SelfEncapsulateFieldRefactoring;
import org.eclipse.jdt.internal.corext.refactoring.structure.IntroduceParameterObjectProcessor;
import org.eclipse.jdt.internal.corext.refactoring.structure.MoveInstanceMethodProcessor;
import org.eclipse.jdt.internal.corext.refactoring.structure.MoveStaticMembersProcessor;
import org.eclipse.jdt.ls.core.internal.preferences.PreferenceManager;
import org.eclipse.ltk.core.refactoring.Refactoring;
import org.eclipse.ltk.core.refactoring.participants.MoveRefactoring;
import org.eclipse.ltk.core.refactoring.participants.ProcessorBasedRefactoring;

/** Sets up JDT's refactorings of fields and methods. */
final class MemberChanges {

    private MemberChanges() {}

    static void encapsulate(Restructuring run) throws CoreException {
        IField field = (IField) run.members.getFirst();
        SelfEncapsulateFieldRefactoring refactoring = new SelfEncapsulateFieldRefactoring(field);
        if (!run.starts(refactoring)) {
            return;
        }
        refactoring.setEncapsulateDeclaringClass(false);
        refactoring.setGenerateJavadoc(false);
        refactoring.setConsiderVisibility(false);
        refactoring.setVisibility(
            Flags.isPrivate(field.getFlags())
                ? Flags.AccPublic
                : field.getFlags() & (Flags.AccPublic | Flags.AccProtected)
        );
        refactoring.setInsertionIndex(field.getDeclaringType().getMethods().length - 1);
        run.finish(refactoring);
    }

    static void moveMethod(Restructuring run) throws CoreException {
        IMethod method = (IMethod) run.members.getFirst();
        MoveInstanceMethodProcessor processor = new MoveInstanceMethodProcessor(
            method,
            PreferenceManager.getCodeGenerationSettings(method.getCompilationUnit())
        );
        Refactoring refactoring = new ProcessorBasedRefactoring(processor);
        if (!run.starts(refactoring)) {
            return;
        }
        List<IVariableBinding> all = List.of(processor.getPossibleTargets());
        List<String> named = run.request.all("to");
        List<IVariableBinding> fitting = all
            .stream()
            .filter(
                each ->
                    named.isEmpty() ||
                    each.getName().equals(named.getFirst()) ||
                    ("." + each.getType().getErasure().getQualifiedName()).endsWith("." + named.getFirst())
            )
            .toList();
        if (fitting.size() != 1) {
            run.note("choice").with("names", all.stream().map(IVariableBinding::getName).toList());
            return;
        }
        IVariableBinding target = fitting.getFirst();
        run.note("destination", (IType) target.getType().getErasure().getJavaElement());
        if (!Traits.needs((MethodDeclaration) run.nodeOf(method), target)) {
            run.note("nullable").with("name", target.getName());
        }
        processor.setTarget(target);
        processor.setInlineDelegator(true);
        processor.setRemoveDelegator(true);
        processor.setDeprecateDelegates(false);
        // Getters are not used, since one may do more than read its field.
        processor.setUseGetters(false);
        processor.setUseSetters(false);
        if (run.request.all("name").isEmpty() || run.passes(processor.setMethodName(run.request.one("name")))) {
            run.finish(refactoring);
        }
    }

    static void moveStatic(Restructuring run) throws CoreException {
        MoveStaticMembersProcessor processor = new MoveStaticMembersProcessor(
            run.members.toArray(IMember[]::new),
            PreferenceManager.getCodeGenerationSettings(run.members.getFirst().getCompilationUnit())
        );
        processor.setDestinationTypeFullyQualifiedName(run.request.one("to"));
        Refactoring refactoring = new MoveRefactoring(processor);
        if (run.starts(refactoring)) {
            run.finish(refactoring);
        }
    }

    /** Inlines each use of a method or a constant, and keeps the declaration. */
    static void inlineUses(Restructuring run) throws CoreException {
        IMember member = run.members.getFirst();
        CompilationUnit tree = (CompilationUnit) run.nodeOf(member).getRoot();
        ICompilationUnit unit = member.getCompilationUnit();
        int start = member.getNameRange().getOffset();
        if (member instanceof IField) {
            InlineConstantRefactoring constant = new InlineConstantRefactoring(unit, tree, start, 0);
            if (run.starts(constant)) {
                constant.setReplaceAllReferences(true);
                constant.setRemoveDeclaration(false);
                run.finish(constant);
            }
            return;
        }
        InlineMethodRefactoring method = InlineMethodRefactoring.create(unit, tree, start, 0);
        method.setDeleteSource(false);
        if (run.starts(method)) {
            run.finish(method);
        }
    }

    /** The object takes the place of the first parameter that it holds. */
    static void introduceParameterObject(Restructuring run) throws CoreException {
        IMethod method = (IMethod) run.members.getFirst();
        List<String> held = run.request.all("parameter");
        List<String> names = Arrays.asList(method.getParameterNames());
        List<Parameter> parameters = new ArrayList<>();
        for (int index = 0; index < names.size(); index++) {
            Parameter parameter = new Parameter(index);
            parameter.setCreateField(held.contains(names.get(index)));
            if (
                parameter.isCreateField() && !parameters.contains(IntroduceParameterObjectDescriptor.PARAMETER_OBJECT)
            ) {
                parameters.add(IntroduceParameterObjectDescriptor.PARAMETER_OBJECT);
            }
            parameters.add(parameter);
        }
        IntroduceParameterObjectDescriptor descriptor = new IntroduceParameterObjectDescriptor();
        descriptor.setMethod(method);
        descriptor.setClassName(run.request.one("name"));
        descriptor.setParameterName(run.request.one("variable"));
        descriptor.setParameters(parameters.toArray(Parameter[]::new));
        descriptor.setTopLevel(true);
        descriptor.setGetters(true);
        Refactoring refactoring = new ProcessorBasedRefactoring(new IntroduceParameterObjectProcessor(descriptor));
        if (run.starts(refactoring)) {
            run.finish(refactoring);
        }
    }
}
