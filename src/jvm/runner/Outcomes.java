package javalspmcp;

/** The top-level class to which tests, and the code that they use, are put down. */
public final class Outcomes {

    private static volatile String owner;

    private Outcomes() {}

    public static void begin(String name) {
        owner = name;
        Output.take();
    }

    static String owner() {
        return owner;
    }

    /** Puts down what has run since the last call to a class or, given "", to all classes. */
    public static void account(String name) {
        if (Agent.isRecording()) {
            Events.send("used", Probe.take().with("owner", name));
        }
    }
}
