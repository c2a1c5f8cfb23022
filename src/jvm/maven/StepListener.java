package javalspmcp;

import java.io.IOException;
import javax.inject.Named;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.plugin.MojoExecutionException;

/** The moment between a step's configuration and its run, in which a compile step can be redirected. */
@Named
public final class StepListener implements MojoExecutionListener {

    @Override
    public void beforeMojoExecution(MojoExecutionEvent event) throws MojoExecutionException {
        try {
            CompileStep.prepare(event.getMojo());
        } catch (IOException | IllegalAccessException error) {
            throw new MojoExecutionException(error.toString(), error);
        }
    }

    @Override
    public void afterMojoExecutionSuccess(MojoExecutionEvent event) {
        // Whoever ran the step learns how it ended.
    }

    @Override
    public void afterExecutionFailure(MojoExecutionEvent event) {
        // Likewise.
    }
}
