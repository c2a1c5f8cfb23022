package javalspmcp;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** A flight recording is a row of chunks. Each begins with its size, the places of its tables, and its state. */
final class Chunks {

    private static final int HEADER_BYTES = 68;
    private static final int MAGIC = 0x464c5200;
    private static final int SIZE_AT = 8;
    private static final int CONSTANTS_AT = 16;
    private static final int METADATA_AT = 24;
    private static final int STATE_AT = 64;

    private Chunks() {}

    /** Throws unless each chunk is whole. The JDK's reader takes any other for one that a JVM is still writing. */
    static void check(Path path) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
            for (long start = 0; start < file.length(); start += header.getLong(SIZE_AT)) {
                file.seek(start);
                boolean hasHeader = file.read(header.array()) == HEADER_BYTES && header.getInt(0) == MAGIC;
                String fault = hasHeader ? faultOf(header, file.length() - start) : "has no header";
                if (fault != null) {
                    throw new IOException("the chunk at byte " + start + " " + fault);
                }
            }
        }
    }

    private static String faultOf(ByteBuffer header, long left) {
        long size = header.getLong(SIZE_AT);
        if (size < HEADER_BYTES || size > left) {
            return "gives its size as " + size + " bytes, with " + left + " left in the file";
        }
        for (long table : new long[] { header.getLong(CONSTANTS_AT), header.getLong(METADATA_AT) }) {
            if (table < HEADER_BYTES || table >= size) {
                return "has a table outside itself";
            }
        }
        return header.get(STATE_AT) == 0 ? null : "was not finished by its JVM";
    }
}
