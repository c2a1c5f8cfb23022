package javalspmcp;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;

/** Keeps the end of what tests print. */
final class Output extends OutputStream {

    private static final Output SINK = new Output();

    private final byte[] ring = new byte[1 << 13];
    private long written;

    static void capture() {
        System.setOut(new PrintStream(SINK, true));
        System.setErr(new PrintStream(SINK, true));
    }

    /** What was printed since the last call. */
    static String take() {
        return SINK.drain();
    }

    private synchronized String drain() {
        byte[] kept = new byte[(int) Math.min(written, ring.length)];
        for (int index = 0; index < kept.length; index++) {
            kept[index] = ring[(int) ((written - kept.length + index) % ring.length)];
        }
        written = 0;
        return new String(kept, Charset.defaultCharset());
    }

    @Override
    public synchronized void write(int value) {
        ring[(int) (written++ % ring.length)] = (byte) value;
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        for (int index = Math.max(0, length - ring.length); index < length; index++) {
            ring[(int) (written++ % ring.length)] = bytes[offset + index];
        }
    }
}
