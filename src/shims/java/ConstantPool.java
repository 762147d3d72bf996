package crosscheck;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A class file's constants (JVMS 4.4). New ones are appended, so old indices stay valid. */
final class ConstantPool {
    static final int METHOD_HANDLE = 15;
    static final int DYNAMIC = 17;
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int STRING = 8;
    private static final int FIELD = 9;
    private static final int METHOD = 10;
    private static final int INTERFACE_METHOD = 11;
    private static final int NAME_AND_TYPE = 12;
    /** The size of an entry after its tag, by tag; for text, of its length alone. */
    private static final int[] SIZES = {
        0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2
    };

    /** Each entry with its tag. Index 0, and the one after a long or a double, are empty. */
    private final List<byte[]> entries = new ArrayList<>();
    private final Map<ByteBuffer, Integer> added = new HashMap<>();

    ConstantPool(ByteBuffer in) {
        int count = Bytes.u2(in);
        entries.add(new byte[0]);
        while (entries.size() < count) {
            int tag = in.get(in.position());
            if (tag >= SIZES.length || SIZES[tag] == 0) {
                throw new StepDown("its class files are of an unknown kind");
            }
            int text = tag == UTF8 ? in.getChar(in.position() + 1) : 0;
            entries.add(Bytes.take(in, 1 + SIZES[tag] + text));
            if (tag == LONG || tag == DOUBLE) {
                entries.add(new byte[0]);
            }
        }
    }

    int tag(int index) {
        return entries.get(index).length == 0 ? 0 : entries.get(index)[0];
    }

    private int u2(int index, int offset) {
        return ByteBuffer.wrap(entries.get(index)).getChar(offset);
    }

    String text(int index) {
        byte[] entry = entries.get(index);
        try {
            return new DataInputStream(new ByteArrayInputStream(entry, 1, entry.length)).readUTF();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String className(int index) {
        return text(u2(index, 1));
    }

    Reference reference(int index) {
        int member = u2(index, 3);
        return new Reference(className(u2(index, 1)), text(u2(member, 1)), text(u2(member, 3)));
    }

    Reference handleTarget(int index) {
        return reference(u2(index, 2));
    }

    /** Which of the class's bootstrap methods links this call site. */
    int bootstrapNumber(int index) {
        return u2(index, 1);
    }

    List<Reference> references() {
        List<Reference> references = new ArrayList<>();
        for (int index = 1; index < entries.size(); index++) {
            if (tag(index) >= FIELD && tag(index) <= INTERFACE_METHOD) {
                references.add(reference(index));
            }
        }
        return references;
    }

    int addText(String text) {
        Bytes entry = new Bytes().u1(UTF8);
        try {
            new DataOutputStream(entry).writeUTF(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return add(entry);
    }

    int addString(String text) {
        return add(new Bytes().u1(STRING).u2(addText(text)));
    }

    int addClass(String name) {
        return add(new Bytes().u1(CLASS).u2(addText(name)));
    }

    int addField(String owner, String name, String descriptor) {
        return addMember(FIELD, owner, name, descriptor);
    }

    int addMethod(String owner, String name, String descriptor) {
        return addMember(METHOD, owner, name, descriptor);
    }

    private int addMember(int tag, String owner, String name, String descriptor) {
        int member = add(new Bytes().u1(NAME_AND_TYPE).u2(addText(name)).u2(addText(descriptor)));
        return add(new Bytes().u1(tag).u2(addClass(owner)).u2(member));
    }

    private int add(Bytes entry) {
        byte[] bytes = entry.toByteArray();
        Integer known = added.putIfAbsent(ByteBuffer.wrap(bytes), entries.size());
        if (known != null) {
            return known;
        }
        entries.add(bytes);
        return entries.size() - 1;
    }

    void writeTo(Bytes out) {
        out.u2(entries.size());
        for (byte[] entry : entries) {
            out.add(entry);
        }
    }
}
