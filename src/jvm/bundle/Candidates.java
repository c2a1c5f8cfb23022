package javalspmcp;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.jdt.core.Flags;
import org.eclipse.jdt.core.IJavaElement;
import org.eclipse.jdt.core.IJavaProject;
import org.eclipse.jdt.core.IMember;
import org.eclipse.jdt.core.IType;
import org.eclipse.jdt.core.JavaModelException;
import org.eclipse.jdt.core.dom.ITypeBinding;
import org.eclipse.jdt.core.dom.MethodInvocation;
import org.eclipse.jdt.core.dom.SimpleName;
import org.eclipse.jdt.core.search.IJavaSearchConstants;
import org.eclipse.jdt.core.search.IJavaSearchScope;
import org.eclipse.jdt.core.search.SearchEngine;
import org.eclipse.jdt.core.search.SearchMatch;
import org.eclipse.jdt.core.search.SearchParticipant;
import org.eclipse.jdt.core.search.SearchPattern;
import org.eclipse.jdt.core.search.SearchRequestor;
import org.eclipse.jdt.core.search.TypeNameMatch;
import org.eclipse.jdt.core.search.TypeNameMatchRequestor;

/** The public types and static members on a project's class path that a simple name could stand for. */
final class Candidates {

    private static final int EXACT = SearchPattern.R_EXACT_MATCH | SearchPattern.R_CASE_SENSITIVE;

    private final Map<List<Object>, List<Json>> known = new HashMap<>();

    static boolean exists(IJavaProject project, String packageName, String name) {
        try {
            return project.findType(packageName, name) != null;
        } catch (JavaModelException error) {
            throw new IllegalStateException(error);
        }
    }

    static boolean isMemberOf(ITypeBinding owner, String name) {
        return Bindings.lineOf(owner)
            .stream()
            .flatMap(type -> Stream.of(type.getDeclaredMethods(), type.getDeclaredFields(), type.getDeclaredTypes()))
            .flatMap(Stream::of)
            .anyMatch(member -> member.getName().equals(name));
    }

    List<Json> of(IJavaProject project, SimpleName node) {
        String name = node.getIdentifier();
        boolean isCall = node.getLocationInParent() == MethodInvocation.NAME_PROPERTY;
        return known.computeIfAbsent(List.of(project, name, isCall), key -> {
            Set<String> types = isCall ? Set.of() : typesNamed(project, name);
            int kind = isCall ? IJavaSearchConstants.METHOD : IJavaSearchConstants.FIELD;
            return (types.isEmpty() ? membersNamed(project, name, kind) : types)
                .stream()
                .map(each -> new Json().with("name", each).with("isStatic", types.isEmpty()))
                .toList();
        });
    }

    private static Set<String> typesNamed(IJavaProject project, String name) {
        Set<String> found = new TreeSet<>();
        TypeNameMatchRequestor requestor = new TypeNameMatchRequestor() {
            @Override
            public void acceptTypeNameMatch(TypeNameMatch match) {
                if (Flags.isPublic(match.getModifiers())) {
                    found.add(match.getFullyQualifiedName());
                }
            }
        };
        try {
            new SearchEngine().searchAllTypeNames(
                null,
                EXACT,
                name.toCharArray(),
                EXACT,
                IJavaSearchConstants.TYPE,
                scopeOf(project),
                requestor,
                IJavaSearchConstants.WAIT_UNTIL_READY_TO_SEARCH,
                null
            );
        } catch (JavaModelException error) {
            throw new IllegalStateException(error);
        }
        return found;
    }

    private static IJavaSearchScope scopeOf(IJavaProject project) {
        return SearchEngine.createJavaSearchScope(new IJavaElement[] { project });
    }

    private static Set<String> membersNamed(IJavaProject project, String name, int kind) {
        Set<String> found = new TreeSet<>();
        SearchRequestor requestor = new SearchRequestor() {
            @Override
            public void acceptSearchMatch(SearchMatch match) throws CoreException {
                if (match.getElement() instanceof IMember member && Flags.isPublic(member.getFlags())) {
                    IType owner = member.getDeclaringType();
                    if (Flags.isStatic(member.getFlags()) && Flags.isPublic(owner.getFlags())) {
                        found.add(owner.getFullyQualifiedName('.') + "." + name);
                    }
                }
            }
        };
        try {
            new SearchEngine().search(
                SearchPattern.createPattern(name, kind, IJavaSearchConstants.DECLARATIONS, EXACT),
                new SearchParticipant[] { SearchEngine.getDefaultSearchParticipant() },
                scopeOf(project),
                requestor,
                null
            );
        } catch (CoreException error) {
            throw new IllegalStateException(error);
        }
        return found;
    }
}
