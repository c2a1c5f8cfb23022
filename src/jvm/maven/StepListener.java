package javalspmcp;

import java.io.IOException;
import javax.inject.Named;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.plugin.MojoExecutionException;

/** Called after Maven has configured a step and before it runs it, so that CompileStep can redirect the compiler. */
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
        // Nothing to do: the code that ran the step sees how it ended.
    }

    @Override
    public void afterExecutionFailure(MojoExecutionEvent event) {
        // Nothing to do: the code that ran the step gets the exception.
    }
}
