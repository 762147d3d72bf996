package crosscheck;

import java.nio.ByteBuffer;

/** Moves the verifier's frames along with the code that they describe (JVMS 4.7.4). */
final class Frames {
    private static final int SHORT_ONE_ITEM = 64;
    private static final int FIRST_LONG_FORM = 128;
    private static final int ONE_ITEM = 247;
    private static final int SAME = 251;
    private static final int FULL = 255;
    private static final int OBJECT = 7;
    private static final int UNINITIALISED = 8;

    private final ByteBuffer in;
    private final Bytes out = new Bytes();
    private final int[] moved;

    private Frames(byte[] table, int[] moved) {
        in = ByteBuffer.wrap(table);
        this.moved = moved;
    }

    /** By old offset, {@code landing} has each jump target and {@code moved} each instruction. */
    static byte[] shifted(byte[] table, int[] landing, int[] moved) {
        return new Frames(table, moved).copy(landing);
    }

    private byte[] copy(int[] landing) {
        int offset = -1;
        int newOffset = -1;
        for (int left = copyCount(); left > 0; left--) {
            int kind = Bytes.u1(in);
            if (kind < FIRST_LONG_FORM) {
                // The new distance may not fit the short form.
                offset += kind % SHORT_ONE_ITEM + 1;
                kind = kind < SHORT_ONE_ITEM ? SAME : ONE_ITEM;
            } else {
                offset += Bytes.u2(in) + 1;
            }
            out.u1(kind).u2(landing[offset] - newOffset - 1);
            newOffset = landing[offset];
            if (kind == FULL) {
                copyTypes(copyCount());
                copyTypes(copyCount());
            } else {
                copyTypes(kind == ONE_ITEM ? 1 : kind - SAME);
            }
        }
        return out.toByteArray();
    }

    private int copyCount() {
        int count = Bytes.u2(in);
        out.u2(count);
        return count;
    }

    private void copyTypes(int count) {
        for (int left = count; left > 0; left--) {
            int tag = Bytes.u1(in);
            out.u1(tag);
            if (tag == OBJECT) {
                out.u2(Bytes.u2(in));
            } else if (tag == UNINITIALISED) {
                out.u2(moved[Bytes.u2(in)]);
            }
        }
    }
}
