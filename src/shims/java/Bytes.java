package crosscheck;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/** Big-endian writing and reading, in the class file format's units. */
final class Bytes extends ByteArrayOutputStream {
    static int u1(ByteBuffer in) {
        return Byte.toUnsignedInt(in.get());
    }

    static int u2(ByteBuffer in) {
        return in.getChar();
    }

    static byte[] take(ByteBuffer in, int length) {
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    Bytes u1(int value) {
        write(value);
        return this;
    }

    Bytes u2(int value) {
        if (value >>> 16 != 0) {
            throw tooLarge();
        }
        return u1(value >> 8).u1(value);
    }

    Bytes s2(int value) {
        if (value != (short) value) {
            throw tooLarge();
        }
        return u2(value & 0xffff);
    }

    Bytes s4(int value) {
        return u2(value >>> 16).u2(value & 0xffff);
    }

    Bytes add(byte[] bytes) {
        writeBytes(bytes);
        return this;
    }

    Bytes add(Bytes other) {
        write(other.buf, 0, other.count);
        return this;
    }

    static StepDown tooLarge() {
        return new StepDown("it has a method or class near the JVM's size limit");
    }
}
