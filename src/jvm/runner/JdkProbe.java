package javalspmcp;

/** What the JDK calls when code asks for an input other than a file. */
public final class JdkProbe {

    private static volatile boolean isWatching;
    private static volatile Object systemProperties;

    private JdkProbe() {}

    static void watch() {
        // The first look at a stack loads classes, which must not happen inside a probe.
        Callers.current();
        systemProperties = System.getProperties();
        isWatching = true;
    }

    /** Nothing tells what another process reads. Mockito starts one only to attach its agent to this JVM. */
    public static void spawn() {
        if (!Callers.current().includes("net.bytebuddy.agent.")) {
            Probe.hit(Probe.UNKNOWN);
        }
    }

    /** Code got a class by its name, and may look at it by reflection although an earlier test loaded it. */
    public static void found(Object type) {
        if (isWatching && type != null && Agent.isOwn((Class<?>) type)) {
            Probe.hit(Probe.idOf(Agent.nameOf((Class<?>) type)));
        }
    }

    public static void property(Object name) {
        if (isWatching && name instanceof String) {
            Probe.hit(Probe.idOf(SharedState.PROPERTY + name));
        }
    }

    /** Called for each look-up in a Properties object. */
    public static void entry(Object table, Object name) {
        if (table == systemProperties) {
            property(name);
        }
    }

    /** The project's code may go through all system properties. Libraries are followed by the names they look up. */
    public static void properties() {
        if (isWatching && Callers.current().isProject()) {
            property("");
        }
    }

    /** Only the name of an environment variable is noted. A library may keep its value for later tests. */
    public static void variable(Object name) {
        if (isWatching && name instanceof String && !name.equals("")) {
            int id = Probe.idOf("env:" + name);
            if (Probe.isShared(id) || Callers.current().isProject()) {
                Probe.hit(id);
            } else {
                Probe.share(id);
            }
        }
    }

    /** The project's code may go through the whole environment. Libraries are followed by the names they look up. */
    public static void environment() {
        if (isWatching && Callers.current().isProject()) {
            Probe.hit(Probe.idOf("env:"));
        }
    }
}
