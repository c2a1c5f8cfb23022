package javalspmcp;

/** A request that cannot be met, with the reason in the caller's terms. */
final class Refusal extends RuntimeException {

    private static final long serialVersionUID = 1;

    Refusal(String reason) {
        super(reason);
    }
}
