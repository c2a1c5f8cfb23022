package javalspmcp;

/**
 * ASM refuses a class file of a newer Java than it knows, though the format seldom changes. It checks the version only
 * as its reader is made, so the version is lowered for that moment. This is public since an agent may have put its own
 * copy on the boot class path.
 */
public final class ClassVersion {

    private static final int MAJOR = 7;
    private static final byte JAVA_21 = 65;

    private final byte[] copy;
    private final byte major;

    public ClassVersion(byte[] bytes) {
        copy = bytes.clone();
        major = copy[MAJOR];
    }

    /** The bytes to make a reader of. */
    public byte[] lowered() {
        copy[MAJOR] = major > JAVA_21 ? JAVA_21 : major;
        return copy;
    }

    /** Gives that reader its class's real version back. */
    public <T> T restored(T reader) {
        copy[MAJOR] = major;
        return reader;
    }
}
