package crosscheck;

import java.nio.ByteBuffer;

/** The JVM's instructions, as far as rewriting needs them (JVMS 6.5). */
final class Opcodes {
    static final int NOP = 0;
    static final int ACONST_NULL = 1;
    static final int ICONST_0 = 3;
    static final int LCONST_0 = 9;
    static final int FCONST_0 = 11;
    static final int DCONST_0 = 14;
    static final int SIPUSH = 17;
    static final int LDC = 18;
    static final int LDC_W = 19;
    static final int LDC2_W = 20;
    static final int DUP = 89;
    static final int TABLESWITCH = 170;
    static final int LOOKUPSWITCH = 171;
    static final int RETURN = 177;
    static final int GETSTATIC = 178;
    static final int PUTSTATIC = 179;
    static final int INVOKEVIRTUAL = 182;
    static final int INVOKESTATIC = 184;
    static final int INVOKEINTERFACE = 185;
    static final int INVOKEDYNAMIC = 186;
    static final int NEW = 187;
    static final int MONITOREXIT = 195;
    private static final int IINC = 132;
    private static final int IFEQ = 153;
    private static final int JSR = 168;
    private static final int WIDE = 196;
    private static final int IFNULL = 198;
    private static final int IFNONNULL = 199;
    private static final int GOTO_W = 200;
    private static final int JSR_W = 201;

    /** The length of each instruction, fifty opcodes to a line; 0 where it varies. */
    private static final String LENGTHS =
            "11111111111111112323322222111111111111111111111111"
                    + "11112222211111111111111111111111111111111111111111"
                    + "11111111111111111111111111111111311111111111111111"
                    + "11133333333333333332001111113333333553231133110433"
                    + "55";

    private Opcodes() {}

    static boolean isShortJump(int opcode) {
        return opcode >= IFEQ && opcode <= JSR || opcode == IFNULL || opcode == IFNONNULL;
    }

    static boolean isLongJump(int opcode) {
        return opcode == GOTO_W || opcode == JSR_W;
    }

    static boolean usesMember(int opcode) {
        return opcode >= GETSTATIC && opcode <= INVOKEINTERFACE;
    }

    /** Where a switch's default jump is, after its padding. */
    static int switchTable(int offset) {
        return (offset + 4) & ~3;
    }

    static int length(ByteBuffer code, int offset) {
        int opcode = Byte.toUnsignedInt(code.get(offset));
        int table = switchTable(offset);
        switch (opcode) {
            case TABLESWITCH:
                int cases = code.getInt(table + 8) - code.getInt(table + 4) + 1;
                return table + 12 + 4 * cases - offset;
            case LOOKUPSWITCH:
                return table + 8 + 8 * code.getInt(table + 4) - offset;
            case WIDE:
                return Byte.toUnsignedInt(code.get(offset + 1)) == IINC ? 6 : 4;
            default:
                return LENGTHS.charAt(opcode) - '0';
        }
    }
}
