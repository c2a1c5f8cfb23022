package javalspmcp;

import java.util.Timer;
import java.util.TimerTask;

/**
 * Collects garbage whenever the heap in use has doubled. The serial collector of newer JDKs leaves the old generation
 * alone until that has reached its limit, so a long search would fill gigabytes with what it no longer needs.
 */
final class Sweeper extends TimerTask {

    /** Below this a pause costs more than it saves. */
    private static final long LEAST_BYTES = 350L << 20;

    private static final long EVERY_MS = 500;

    private long limit = LEAST_BYTES;

    private Sweeper() {}

    static void start() {
        new Timer("Sweeper", true).schedule(new Sweeper(), EVERY_MS, EVERY_MS);
    }

    @Override
    public void run() {
        if (used() > limit) {
            System.gc();
            limit = Math.max(LEAST_BYTES, 2 * used());
        }
    }

    private static long used() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
