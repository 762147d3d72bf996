package crosscheck;

import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A class file, taken apart as far as rewriting needs (JVMS 4.1). */
final class ClassFile {
    static final String INITIALISER = "<clinit>";
    private static final int MAGIC_AND_VERSION = 8;

    /** A field or a method. */
    static final class Member {
        final int access;
        final String name;
        final String descriptor;
        final Map<String, byte[]> attributes;

        Member(int access, String name, String descriptor, Map<String, byte[]> attributes) {
            this.access = access;
            this.name = name;
            this.descriptor = descriptor;
            this.attributes = attributes;
        }

        boolean isStaticConstant() {
            return Modifier.isStatic(access) && attributes.containsKey("ConstantValue");
        }

        boolean isStaticVariable() {
            return Modifier.isStatic(access) && !isStaticConstant();
        }
    }

    final ConstantPool pool;
    final int access;
    final String name;
    final String superName;
    final List<Member> fields;
    final List<Member> methods;
    private final byte[] header;
    private final int nameIndex;
    private final byte[] interfaces;
    private final Map<String, byte[]> attributes;

    ClassFile(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        header = Bytes.take(in, MAGIC_AND_VERSION);
        pool = new ConstantPool(in);
        access = Bytes.u2(in);
        nameIndex = Bytes.u2(in);
        name = pool.className(nameIndex);
        superName = pool.className(Bytes.u2(in));
        interfaces = Bytes.take(in, 2 + 2 * in.getChar(in.position()));
        fields = readMembers(in);
        methods = readMembers(in);
        attributes = readAttributes(in, pool);
    }

    private List<Member> readMembers(ByteBuffer in) {
        List<Member> members = new ArrayList<>();
        for (int left = Bytes.u2(in); left > 0; left--) {
            int flags = Bytes.u2(in);
            String member = pool.text(Bytes.u2(in));
            String descriptor = pool.text(Bytes.u2(in));
            members.add(new Member(flags, member, descriptor, readAttributes(in, pool)));
        }
        return members;
    }

    static Map<String, byte[]> readAttributes(ByteBuffer in, ConstantPool pool) {
        Map<String, byte[]> attributes = new LinkedHashMap<>();
        for (int left = Bytes.u2(in); left > 0; left--) {
            attributes.put(pool.text(Bytes.u2(in)), Bytes.take(in, in.getInt()));
        }
        return attributes;
    }

    String binaryName() {
        return name.replace('/', '.');
    }

    boolean isEnum() {
        return superName.equals("java/lang/Enum");
    }

    boolean hasInitialiser() {
        return declares(new Reference(name, INITIALISER, "()V"));
    }

    boolean hasStatics() {
        for (Member field : fields) {
            if (field.isStaticVariable()) {
                return true;
            }
        }
        return hasInitialiser();
    }

    boolean declares(Reference wanted) {
        for (Member member : wanted.descriptor.startsWith("(") ? methods : fields) {
            if (member.name.equals(wanted.name) && member.descriptor.equals(wanted.descriptor)) {
                return true;
            }
        }
        return false;
    }

    /** For each bootstrap method, the constants that it takes, led by its own handle. */
    List<int[]> bootstraps() {
        List<int[]> bootstraps = new ArrayList<>();
        ByteBuffer in = ByteBuffer.wrap(attributes.getOrDefault("BootstrapMethods", new byte[2]));
        for (int left = Bytes.u2(in); left > 0; left--) {
            int handle = Bytes.u2(in);
            int[] constants = new int[1 + Bytes.u2(in)];
            constants[0] = handle;
            for (int at = 1; at < constants.length; at++) {
                constants[at] = Bytes.u2(in);
            }
            bootstraps.add(constants);
        }
        return bootstraps;
    }

    /** The bytes of this class with another superclass and other members. */
    byte[] with(String newSuper, List<Member> newFields, List<Member> newMethods) {
        Bytes body = new Bytes().u2(access).u2(nameIndex).u2(pool.addClass(newSuper));
        body.add(interfaces);
        for (List<Member> members : List.of(newFields, newMethods)) {
            body.u2(members.size());
            for (Member member : members) {
                body.u2(member.access).u2(pool.addText(member.name));
                writeAttributes(body.u2(pool.addText(member.descriptor)), member.attributes, pool);
            }
        }
        writeAttributes(body, attributes, pool);
        Bytes out = new Bytes().add(header);
        pool.writeTo(out);
        return out.add(body).toByteArray();
    }

    static void writeAttributes(Bytes out, Map<String, byte[]> attributes, ConstantPool pool) {
        out.u2(attributes.size());
        for (Map.Entry<String, byte[]> attribute : attributes.entrySet()) {
            byte[] content = attribute.getValue();
            out.u2(pool.addText(attribute.getKey())).s4(content.length).add(content);
        }
    }
}
