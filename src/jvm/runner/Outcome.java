package javalspmcp;

/** One test, or a class or other container that failed or was skipped as a whole. */
public final class Outcome {

    private final String owner;
    private final String type;
    private final Json fields;
    private final long began = System.nanoTime();
    private Throwable error;
    private boolean isSkipped;

    /**
     * The owner is the top-level class that was asked for. The method has its parameter list, and the label tells the
     * invocations of one method apart. These two may be null.
     */
    public Outcome(String owner, String type, String method, String label) {
        this.owner = owner;
        this.type = type;
        fields = new Json().with("owner", owner).with("type", type).with("method", method);
        fields.with("label", label);
    }

    /** Names the test that is at fault if the JVM ends or hangs. */
    public Outcome start() {
        Trial.beforeTest(owner);
        Sites.report(null);
        Output.take();
        Events.send("started", fields);
        return this;
    }

    public Outcome fail(Throwable cause) {
        if (cause instanceof OutOfMemoryError) {
            Runner.freeReserve();
        }
        error = error == null ? cause : error;
        return this;
    }

    public Outcome skip() {
        isSkipped = true;
        return this;
    }

    public void end() {
        Sites.report(fields);
        fields.with("outcome", error != null ? "failed" : isSkipped ? "skipped" : "passed");
        if (error != null) {
            fields.with("error", Errors.describe(error)).with("output", Output.take());
        }
        Events.send("ended", fields.with("ms", (System.nanoTime() - began) / 1_000_000));
        SharedState.afterTest();
        Trial.afterTest(owner, type, error != null);
    }
}
