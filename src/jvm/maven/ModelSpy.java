package javalspmcp;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import javax.inject.Named;
import org.apache.maven.eventspy.AbstractEventSpy;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.MavenExecutionResult;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.building.ModelProblem;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectBuildingException;
import org.apache.maven.project.ProjectBuildingResult;
import org.codehaus.plexus.PlexusContainer;

/** A Maven extension that takes over once the projects are read, writes their model as JSON and ends the run. */
@Named
public final class ModelSpy extends AbstractEventSpy {

    private final PlexusContainer container;

    @Inject
    public ModelSpy(PlexusContainer container) {
        this.container = container;
    }

    @Override
    public void onEvent(Object event) throws IOException {
        if (
            event instanceof ExecutionEvent && ((ExecutionEvent) event).getType() == ExecutionEvent.Type.SessionStarted
        ) {
            MavenSession session = ((ExecutionEvent) event).getSession();
            try {
                List<Object> projects = new ArrayList<>();
                String wanted = System.getenv("JAVA_LSP_FETCH");
                if (wanted != null) {
                    projects.add(Fetch.jars(container, session, wanted.split(" ")));
                } else {
                    for (MavenProject project : session.getProjects()) {
                        projects.add(new ProjectReader(container, session, project).read());
                    }
                }
                finish(new Json().with("projects", projects));
            } catch (Exception | LinkageError error) {
                error.printStackTrace();
                Runtime.getRuntime().halt(1);
            }
        } else if (event instanceof MavenExecutionResult) {
            List<Object> errors = new ArrayList<>();
            ((MavenExecutionResult) event).getExceptions().forEach(error -> describe(error, errors));
            finish(new Json().with("errors", errors));
        }
    }

    private static void describe(Throwable error, List<Object> errors) {
        if (error instanceof ProjectBuildingException && ((ProjectBuildingException) error).getResults() != null) {
            for (ProjectBuildingResult result : ((ProjectBuildingException) error).getResults()) {
                result
                    .getProblems()
                    .stream()
                    .filter(each -> each.getSeverity() != ModelProblem.Severity.WARNING)
                    .forEach(each ->
                        errors.add(
                            new Json()
                                .with(
                                    "file",
                                    new File(each.getSource()).isFile() ? each.getSource() : result.getPomFile()
                                )
                                .with("line", each.getLineNumber())
                                .with("message", each.getMessage())
                        )
                    );
            }
        }
        if (errors.isEmpty()) {
            errors.add(new Json().with("message", String.valueOf(error.getMessage())));
        }
    }

    private static void finish(Object report) throws IOException {
        File file = new File(System.getenv("JAVA_LSP_MODEL"));
        Files.write(file.toPath(), Json.of(report).getBytes(StandardCharsets.US_ASCII));
        Runtime.getRuntime().halt(0);
    }
}
