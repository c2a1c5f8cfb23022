package javalspmcp;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.eclipse.jdt.core.IAnnotation;
import org.eclipse.jdt.core.IJavaProject;
import org.eclipse.jdt.core.IMemberValuePair;
import org.eclipse.jdt.core.IMethod;
import org.eclipse.jdt.core.IPackageFragmentRoot;
import org.eclipse.jdt.core.IType;
import org.eclipse.jdt.core.JavaModelException;
import org.eclipse.jdt.core.Signature;

/**
 * Lists the annotated methods of the Spring Boot auto-configurations on a file's class path, with those of the classes
 * that they nest, extend or import. It reads class files only, which is much quicker than binding them.
 */
final class AutoConfigurations {

    private static final String BOOT = "org.springframework.boot.autoconfigure.";

    private AutoConfigurations() {}

    static List<Json> factsOf(Request request) throws JavaModelException, IOException {
        IJavaProject project = Units.at(request.one("file")).getJavaProject();
        Deque<String> waiting = new ArrayDeque<>();
        for (IPackageFragmentRoot root : project.getPackageFragmentRoots()) {
            boolean isJar = "jar".equals(root.getPath().getFileExtension()) && root.isExternal();
            if (isJar && !root.getResolvedClasspathEntry().isTest()) {
                waiting.addAll(listedIn(root.getPath().toOSString()));
            }
        }
        List<Json> facts = new ArrayList<>();
        for (Set<String> seen = new HashSet<>(); !waiting.isEmpty(); ) {
            String name = waiting.remove().trim().replace('$', '.');
            IType type = name.isEmpty() || !seen.add(name) ? null : project.findType(name);
            if (type != null && type.isBinary()) {
                waiting.addAll(reachedFrom(type));
                for (IMethod method : type.getMethods()) {
                    if (method.getAnnotations().length > 0) {
                        facts.add(describe(project, method).with("owner", name));
                    }
                }
            }
        }
        return facts;
    }

    private static List<String> listedIn(String jar) throws IOException {
        List<String> names = new ArrayList<>();
        try (ZipFile zip = new ZipFile(jar)) {
            ZipEntry imports = zip.getEntry("META-INF/spring/" + BOOT + "AutoConfiguration.imports");
            if (imports != null) {
                String text = new String(zip.getInputStream(imports).readAllBytes(), StandardCharsets.UTF_8);
                names.addAll(text.replaceAll("#.*", "").lines().toList());
            }
            ZipEntry factories = zip.getEntry("META-INF/spring.factories");
            if (factories != null) {
                Properties entries = new Properties();
                entries.load(zip.getInputStream(factories));
                names.addAll(List.of(entries.getProperty(BOOT + "EnableAutoConfiguration", "").split(",")));
            }
        }
        return names;
    }

    private static List<String> reachedFrom(IType type) throws JavaModelException {
        List<String> names = new ArrayList<>();
        Arrays.stream(type.getTypes()).forEach(nested -> names.add(nested.getFullyQualifiedName()));
        if (type.getSuperclassName() != null) {
            names.add(type.getSuperclassName());
        }
        for (IAnnotation annotation : type.getAnnotations()) {
            if (annotation.getElementName().equals("org.springframework.context.annotation.Import")) {
                for (IMemberValuePair pair : annotation.getMemberValuePairs()) {
                    Object[] values = pair.getValue() instanceof Object[] all ? all : new Object[] { pair.getValue() };
                    Arrays.stream(values).forEach(each -> names.add(String.valueOf(each)));
                }
            }
        }
        return names;
    }

    private static Json describe(IJavaProject project, IMethod method) throws JavaModelException {
        Set<String> types = new LinkedHashSet<>();
        addLine(project, Signature.toString(Signature.getTypeErasure(method.getReturnType())), types);
        return new Json()
            .with("name", method.getElementName())
            .with("types", types)
            .with("annotations", Arrays.stream(method.getAnnotations()).map(IAnnotation::getElementName).toList());
    }

    private static void addLine(IJavaProject project, String given, Set<String> line) throws JavaModelException {
        String name = given == null ? "" : given.replace('$', '.');
        IType type = name.contains(".") && line.add(name) ? project.findType(name) : null;
        if (type != null && type.isBinary()) {
            addLine(project, type.getSuperclassName(), line);
            for (String each : type.getSuperInterfaceNames()) {
                addLine(project, each, line);
            }
        }
    }
}
