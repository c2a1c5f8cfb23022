package javalspmcp;

import java.util.ArrayDeque;
import java.util.Deque;

/** The frames of the latest throws, which the debugger leaves here in case one of them fails a test. */
public final class Snapshots {

    private static final int KEPT = 64;
    private static final Deque<Object[]> LATEST = new ArrayDeque<>();

    private Snapshots() {}

    public static synchronized void put(Throwable error, String frames) {
        LATEST.addFirst(new Object[] { error, frames });
        if (LATEST.size() > KEPT) {
            LATEST.removeLast();
        }
    }

    static synchronized Object of(Throwable error) {
        for (Object[] each : LATEST) {
            if (each[0] == error) {
                return each[1];
            }
        }
        return null;
    }
}
