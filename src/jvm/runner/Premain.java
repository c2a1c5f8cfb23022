package javalspmcp;

import java.lang.instrument.Instrumentation;

/** The entry point of this jar as a Java agent. Its options say which of four jobs it has. */
public final class Premain {

    private Premain() {}

    public static void premain(String line, Instrumentation instrumentation) throws Exception {
        Request options = new Request(line);
        if (!options.all("describe").isEmpty()) {
            BuildFork.describe(options.files("describe").get(0));
        } else if (!options.all("observe").isEmpty()) {
            BuildFork.observe(options.files("observe").get(0));
        } else if (!options.all("entered").isEmpty()) {
            EnteredLines.begin(options, instrumentation);
        } else {
            Agent.premain(line, instrumentation);
        }
    }
}
