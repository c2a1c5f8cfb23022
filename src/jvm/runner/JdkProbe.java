package javalspmcp;

import java.util.Properties;

/** What the JDK calls when code asks for an input other than a file. */
public final class JdkProbe {

    private static volatile boolean isWatching;
    private static volatile Thread unobserved;

    private JdkProbe() {}

    static void watch() {
        // The first look at a stack loads classes, which must not happen inside a probe.
        Callers.current();
        isWatching = true;
    }

    /** Nothing tells what another process reads. */
    public static void spawn() {
        Probe.hit(Probe.UNKNOWN);
    }

    /** Code got a class by its name, and may look at it by reflection although an earlier test loaded it. */
    public static void found(Object type) {
        if (isWatching && type != null && Agent.isOwn((Class<?>) type)) {
            Probe.hit(Probe.idOf(Agent.nameOf((Class<?>) type)));
        }
    }

    /** An empty name stands for all system properties. */
    public static void property(Object name) {
        if (isWatching && name != null && unobserved != Thread.currentThread()) {
            Probe.hit(Probe.idOf(SharedState.PROPERTY + name));
        }
    }

    /** Gives the system properties without counting as a use of them. */
    static Properties systemProperties() {
        unobserved = Thread.currentThread();
        try {
            return System.getProperties();
        } finally {
            unobserved = null;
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
