package crosscheck;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A method's {@code Code} attribute, into which instructions can be inserted (JVMS 4.7.3).
 *
 * <p>An insertion must not branch, may use one more stack slot, and must leave the stack as it
 * was. All offsets are those of the original code. Debugging tables are dropped.
 */
final class Code {
    private static final String FRAMES = "StackMapTable";

    /** One row of the exception table. */
    static final class Handler {
        final int start;
        final int end;
        final int target;
        /** The constant that names the class caught, or 0 for all. */
        final int type;

        Handler(int start, int end, int target, int type) {
            this.start = start;
            this.end = end;
            this.target = target;
            this.type = type;
        }
    }

    final List<Handler> handlers = new ArrayList<>();
    private final ConstantPool pool;
    private final int maxStack;
    private final int maxLocals;
    private final ByteBuffer code;
    private final byte[] frames;
    private final Bytes prologue = new Bytes();
    private final Map<Integer, Bytes> onCatch = new HashMap<>();
    private final Map<Integer, Bytes> before = new HashMap<>();
    /** By old offset: where jumps now land, which is ahead of what was inserted there. */
    private final int[] landing;
    /** By old offset: where the instruction itself now is. */
    private final int[] moved;

    Code(byte[] attribute, ConstantPool pool) {
        this.pool = pool;
        ByteBuffer in = ByteBuffer.wrap(attribute);
        maxStack = Bytes.u2(in);
        maxLocals = Bytes.u2(in);
        code = ByteBuffer.wrap(Bytes.take(in, in.getInt()));
        for (int left = Bytes.u2(in); left > 0; left--) {
            handlers.add(new Handler(Bytes.u2(in), Bytes.u2(in), Bytes.u2(in), Bytes.u2(in)));
        }
        frames = ClassFile.readAttributes(in, pool).get(FRAMES);
        landing = new int[length() + 1];
        moved = new int[length() + 1];
    }

    /** The attribute for code without branches, handlers or locals. */
    static byte[] straight(Bytes instructions, int maxStack) {
        Bytes out = new Bytes().u2(maxStack).u2(0).s4(instructions.size()).add(instructions);
        return out.u2(0).u2(0).toByteArray();
    }

    int length() {
        return code.capacity();
    }

    int next(int offset) {
        return offset + Opcodes.length(code, offset);
    }

    int opcode(int offset) {
        return Byte.toUnsignedInt(code.get(offset));
    }

    /** The constant that the instruction names. */
    int constant(int offset) {
        return opcode(offset) == Opcodes.LDC ? opcode(offset + 1) : code.getChar(offset + 1);
    }

    /** Replaces one three-byte instruction with another. */
    void replace(int offset, int opcode, int constant) {
        code.put(offset, (byte) opcode).putChar(offset + 1, (char) constant);
    }

    void insertOnEntry(Bytes instructions) {
        prologue.add(padded(instructions));
    }

    /** Inserts at the start of a handler, where what they throw is not caught by it again. */
    void insertOnCatch(int target, Bytes instructions) {
        onCatch.put(target, padded(instructions));
    }

    void insertBefore(int offset, Bytes instructions) {
        before.put(offset, padded(instructions));
    }

    /** Whole words keep the tables of switches aligned. */
    private static Bytes padded(Bytes instructions) {
        while (instructions.size() % 4 != 0) {
            instructions.u1(Opcodes.NOP);
        }
        return instructions;
    }

    private static int size(Bytes insertion) {
        return insertion == null ? 0 : insertion.size();
    }

    byte[] toAttribute() {
        int shift = prologue.size();
        for (int offset = 0; offset < length(); offset = next(offset)) {
            landing[offset] = offset + shift;
            shift += size(onCatch.get(offset)) + size(before.get(offset));
            moved[offset] = offset + shift;
        }
        landing[length()] = length() + shift;
        // The length has four bytes, but must fit in two.
        Bytes out = new Bytes().u2(maxStack + 1).u2(maxLocals).u2(0).u2(length() + shift);
        out.add(prologue);
        for (int offset = 0; offset < length(); offset = next(offset)) {
            if (landing[offset] != moved[offset]) {
                out.add(onCatch.getOrDefault(offset, new Bytes()));
                out.add(before.getOrDefault(offset, new Bytes()));
            }
            writeInstruction(out, offset);
        }
        writeHandlers(out);
        Map<String, byte[]> attributes =
                frames == null ? Map.of() : Map.of(FRAMES, Frames.shifted(frames, landing, moved));
        ClassFile.writeAttributes(out, attributes, pool);
        return out.toByteArray();
    }

    private void writeInstruction(Bytes out, int offset) {
        int opcode = opcode(offset);
        if (Opcodes.isShortJump(opcode)) {
            out.u1(opcode).s2(jump(offset, code.getShort(offset + 1)));
        } else if (Opcodes.isLongJump(opcode)) {
            out.u1(opcode).s4(jump(offset, code.getInt(offset + 1)));
        } else if (opcode == Opcodes.TABLESWITCH || opcode == Opcodes.LOOKUPSWITCH) {
            int table = Opcodes.switchTable(offset);
            out.write(code.array(), offset, table - offset);
            for (int word = 0; table + 4 * word < next(offset); word++) {
                int value = code.getInt(table + 4 * word);
                boolean isCase = word > 2 && (opcode == Opcodes.TABLESWITCH || word % 2 == 1);
                out.s4(word == 0 || isCase ? jump(offset, value) : value);
            }
        } else {
            out.write(code.array(), offset, next(offset) - offset);
        }
    }

    private int jump(int offset, int distance) {
        return landing[offset + distance] - moved[offset];
    }

    private void writeHandlers(Bytes out) {
        List<Handler> rows = new ArrayList<>();
        for (Handler old : handlers) {
            int start = landing[old.start];
            int end = landing[old.end];
            int target = landing[old.target];
            // Compilers let a `finally` cover its own start, which would catch a rethrow for ever.
            if (start <= target && target < end) {
                if (start < target) {
                    rows.add(new Handler(start, target, target, old.type));
                }
                start = target + size(onCatch.get(old.target));
            }
            rows.add(new Handler(start, end, target, old.type));
        }
        out.u2(rows.size());
        for (Handler row : rows) {
            out.u2(row.start).u2(row.end).u2(row.target).u2(row.type);
        }
    }
}
