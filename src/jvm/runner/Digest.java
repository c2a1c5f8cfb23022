package javalspmcp;

/** What a {@link StateWalk} has found. It keeps none of the objects alive. */
final class Digest {

    /** For state that is too large or cannot be read. It is never the same, not even as itself. */
    static final Digest UNKNOWN = new Digest(0, false);

    private final long hash;
    final boolean isImmutable;

    Digest(long hash, boolean isImmutable) {
        this.hash = hash;
        this.isImmutable = isImmutable;
    }

    boolean isSameAs(Digest other) {
        return this != UNKNOWN && other != UNKNOWN && hash == other.hash;
    }
}
