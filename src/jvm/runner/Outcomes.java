package javalspmcp;

import java.util.Collection;
import java.util.Collections;

/** Puts down the code and files that were used to the top-level test classes that used them. */
public final class Outcomes {

    private Outcomes() {}

    /** Puts down what has run since the last call to a class. "" stands for all classes, and "-" for none. */
    public static void account(String owner) {
        account(Collections.singleton(owner));
    }

    /** The same for classes that ran side by side. */
    public static synchronized void account(Collection<String> owners) {
        if (Agent.isRecording()) {
            Json used = Probe.take();
            for (String owner : owners) {
                Events.send("used", used.with("owner", owner));
                used.with("names", Collections.emptyList()).with("scopes", Collections.emptyMap());
            }
        }
    }
}
