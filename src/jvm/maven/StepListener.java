package javalspmcp;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.inject.Named;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.project.MavenProject;

/** Adjusts the steps of the compiler, Surefire and Failsafe between their configuration and their run. */
@Named
public final class StepListener implements MojoExecutionListener {

    private static final Map<MavenProject, String> RUNNING = new ConcurrentHashMap<>();
    private static volatile Parameters last;

    static String nameOf(MojoExecution step) {
        return step.getArtifactId() + ":" + step.getGoal() + "@" + step.getExecutionId();
    }

    static boolean runsTests(MojoExecution step) {
        return nameOf(step).matches("(?s)(maven-surefire-plugin:test|maven-failsafe-plugin:integration-test)@.*");
    }

    static String failedStepOf(MavenProject project) {
        return RUNNING.get(project);
    }

    /** Those of the step that was configured last. */
    static Parameters lastParameters() {
        return last;
    }

    @Override
    public void beforeMojoExecution(MojoExecutionEvent event) throws MojoExecutionException {
        Parameters parameters = new Parameters(event.getMojo());
        last = parameters;
        RUNNING.put(event.getProject(), nameOf(event.getExecution()));
        try {
            CompileStep.prepare(parameters);
            OtherStep.prepare(event.getMojo(), parameters);
            if (runsTests(event.getExecution())) {
                if (Daemon.wants("plan")) {
                    parameters.put("forkCount", "1").put("forkMode", "once").put("reuseForks", true);
                    parameters.put("failIfNoTests", false).put("debugForkedProcess", null);
                    skip(parameters, false);
                } else {
                    prepareRun(event, parameters);
                }
                addOptions(parameters);
            }
        } catch (IOException | ReflectiveOperationException error) {
            throw new MojoExecutionException(error.toString(), error);
        }
    }

    /** The request has three lists of one length: the steps to run, and the tests to name and to exclude in each. */
    private static void prepareRun(MojoExecutionEvent event, Parameters parameters)
        throws IOException, IllegalAccessException {
        MojoExecution step = event.getExecution();
        String task = event.getProject().getBasedir() + " " + step.getGoal() + "@" + step.getExecutionId();
        List<String> tasks = Daemon.REQUEST.all("task");
        int index = tasks.contains(task) ? tasks.indexOf(task) : tasks.indexOf("*");
        if (index < 0) {
            skip(parameters, true);
            return;
        }
        if (tasks.contains(task)) {
            skip(parameters, false);
        }
        String named = Daemon.REQUEST.all("named").get(index);
        String excluded = Daemon.REQUEST.all("excluded").get(index);
        if (!named.isEmpty()) {
            parameters.put("test", named).put("failIfNoSpecifiedTests", false).put("failIfNoTests", false);
        } else if (!excluded.isEmpty()) {
            List<Object> excludes = new ArrayList<>(Arrays.asList((Object[]) excluded.split(",")));
            List<?> given = (List<?>) parameters.get("excludes");
            // Surefire leaves nested classes out unless the build has excludes of its own.
            boolean hasOwn = (given != null && !given.isEmpty()) || parameters.get("excludesFile") != null;
            excludes.addAll(!hasOwn ? Arrays.asList("**/*$*") : given == null ? new ArrayList<>() : given);
            parameters.put("excludes", excludes).put("failIfNoTests", false);
        }
        File reports = Files.createTempDirectory(Daemon.FOLDER.toPath(), "reports").toFile();
        parameters.put("reportsDirectory", reports).put("reportNameSuffix", null).put("disableXmlReport", false);
        parameters.put("statelessTestsetReporter", null).put("trimStackTrace", false);
        parameters.put("summaryFile", new File(reports, "summary.xml"));
        // With failures ignored, Surefire 2 only logs a JVM that crashed. So they are only where another step follows.
        parameters.put("testFailureIgnore", Daemon.REQUEST.all("goesOn").contains(task));
        Daemon.send("tests", new Json().with("task", task).with("reports", reports));
    }

    private static void skip(Parameters parameters, boolean isSkipped) throws IllegalAccessException {
        for (String name : Arrays.asList("skip", "skipTests", "skipExec", "skipITs")) {
            parameters.put(name, isSkipped);
        }
    }

    /** Our agent goes before the build's options, and the caller's options after them. */
    private static void addOptions(Parameters parameters) throws IllegalAccessException {
        Object given = parameters.get("argLine");
        List<String> parts = new ArrayList<>();
        parts.add(quoted(Daemon.REQUEST.one("agent")));
        parts.add(given == null ? "" : withCopyQuoted(given.toString()));
        Daemon.REQUEST.all("jvmArg").forEach(each -> parts.add(quoted(each)));
        parameters.put("argLine", String.join(" ", parts));
    }

    private static String quoted(String word) {
        return "'" + word.replace("'", "'\"'\"'") + "'";
    }

    /** Surefire splits argLine at spaces. The path of the copy may have some that the user's own path has not. */
    private static String withCopyQuoted(String line) {
        String copy = Daemon.REQUEST.one("copy");
        StringBuilder out = new StringBuilder();
        char quote = 0;
        for (int index = 0; index < line.length(); index++) {
            char each = line.charAt(index);
            if (quote == 0 && line.startsWith(copy, index)) {
                out.append(quoted(copy));
                index += copy.length() - 1;
            } else {
                quote = each == quote ? 0 : quote == 0 && (each == '"' || each == '\'') ? each : quote;
                out.append(each);
            }
        }
        return out.toString();
    }

    @Override
    public void afterMojoExecutionSuccess(MojoExecutionEvent event) {
        RUNNING.remove(event.getProject());
    }

    @Override
    public void afterExecutionFailure(MojoExecutionEvent event) {
        // Some versions of Maven do not call this, so a failed step is one that began and did not succeed.
    }
}
