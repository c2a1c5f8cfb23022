package javalspmcp;

import com.sun.jdi.AbsentInformationException;
import com.sun.jdi.Location;
import com.sun.jdi.Method;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** The project's classes, as javac made them from the sources that the daemon shows. */
final class Project {

    private final Map<String, File> files = new HashMap<>();
    private final Map<Method, Boolean> stale = new HashMap<>();

    Project(Request request) {
        List<File> given = request.files("file");
        for (int index = 0; index < given.size(); index++) {
            files.put(request.all("class").get(index), given.get(index));
        }
    }

    /** Bridges and accessors have no code of the user's. */
    boolean owns(Location location) {
        Method method = location.method();
        boolean isWritten = !method.isSynthetic() || method.name().startsWith("lambda$");
        return isWritten && files.containsKey(location.declaringType().name()) && !isProbe(method);
    }

    /** Whether it is the lambda that holds a condition which the daemon has compiled into an expression. */
    static boolean isProbe(Method method) {
        try {
            return method.name().startsWith("lambda$") && !method.variablesByName("passed$").isEmpty();
        } catch (AbsentInformationException isNotOurs) {
            return false;
        }
    }

    boolean hasClassIn(String prefix) {
        return files
            .keySet()
            .stream()
            .anyMatch(name -> name.startsWith(prefix));
    }

    /** Whether the JVM has other lines for a method than its source gives. Compilers name lambdas differently. */
    boolean isStale(Method method) throws IOException {
        File file = files.get(method.declaringType().name());
        if (file != null && !method.isSynthetic() && !stale.containsKey(method)) {
            try {
                Set<Integer> lines = method
                    .allLineLocations()
                    .stream()
                    .map(Location::lineNumber)
                    .collect(Collectors.toSet());
                stale.put(method, !lines.equals(linesIn(List.of(file), method.name() + method.signature())));
            } catch (AbsentInformationException hasNoLines) {
                return false;
            }
        }
        return stale.getOrDefault(method, false);
    }

    /** The lines that have code: of one method, given with its descriptor, or of all. */
    static Set<Integer> linesIn(List<File> classes, String wanted) throws IOException {
        Set<Integer> lines = new TreeSet<>();
        for (File file : classes) {
            for (MethodNode method : read(Files.readAllBytes(file.toPath())).methods) {
                method.instructions.forEach(each -> {
                    if (
                        each instanceof LineNumberNode line &&
                        (wanted == null || wanted.equals(method.name + method.desc))
                    ) {
                        lines.add(line.line);
                    }
                });
            }
        }
        return lines;
    }

    static ClassNode read(byte[] bytes) {
        ClassNode node = new ClassNode();
        ClassVersion version = new ClassVersion(bytes);
        version.restored(new ClassReader(version.lowered())).accept(node, 0);
        return node;
    }
}
