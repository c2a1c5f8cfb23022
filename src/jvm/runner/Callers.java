package javalspmcp;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Who has asked the JDK for something. It looks at the stack as far as the nearest frame of the project's code. */
final class Callers {

    /** ResourceBundle counts as a library, because it keeps what it has read. */
    private static final Pattern JDK = Pattern.compile(
        "(?!java\\.util\\.ResourceBundle)(javax?|jdk|sun|com\\.sun|javalspmcp)\\..*"
    );

    /** These are on every test's stack, and every test names them. */
    private static final Pattern TEST_FRAMEWORK = Pattern.compile("(org\\.junit|junit|org\\.testng)\\..*");

    /** Readers of class files that are known to look at declarations and annotations only. */
    private static final Pattern SKIPS_CODE = Pattern.compile(
        "org\\.springframework\\.core\\.type\\.classreading\\..*|org\\.hibernate\\.boot\\.archive\\.scan\\..*" +
            "|org\\.jboss\\.jandex\\..*|io\\.quarkus\\.(deployment\\.index\\..*|.*\\.\\w*Index(er|BuildStep)(\\$.*)?)"
    );

    /** A read that is further from a class loader has another purpose. Quarkus builds its application inside one. */
    private static final int MOST_LOADER_FRAMES = 15;

    /** The classes of libraries on the stack, the nearest first. */
    private final List<String> libraries = new ArrayList<>();
    private boolean reachesProject;
    private boolean isLoadingClass;

    private Callers() {}

    static Callers current() {
        Callers callers = new Callers();
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            String type = frame.getClassName();
            String method = frame.getMethodName();
            if (method.equals("defineClass") || method.equals("findClass") || method.equals("loadClass")) {
                callers.isLoadingClass |= callers.libraries.size() <= MOST_LOADER_FRAMES;
            }
            if (Agent.isOwn(type.replace('.', '/'))) {
                callers.reachesProject = true;
                break;
            }
            if (!JDK.matcher(type).matches()) {
                callers.libraries.add(type);
            }
        }
        return callers;
    }

    /** Whether the project's code asks by itself, with no library in between. */
    boolean isProject() {
        return reachesProject && libraries.isEmpty();
    }

    boolean isLoadingClass() {
        return isLoadingClass;
    }

    boolean includes(String packagePrefix) {
        return libraries.stream().anyMatch(type -> type.startsWith(packagePrefix));
    }

    boolean skipsCode() {
        return libraries.stream().anyMatch(type -> SKIPS_CODE.matcher(type).matches());
    }

    /** The libraries but the test framework, each by the first two parts of its package, such as "com/tngtech". */
    Set<String> libraryNames() {
        Set<String> names = new LinkedHashSet<>();
        for (String type : libraries) {
            String[] parts = type.split("\\.");
            if (parts.length > 1 && !TEST_FRAMEWORK.matcher(type).matches()) {
                names.add(parts[0] + "/" + parts[1]);
            }
        }
        return names;
    }
}
