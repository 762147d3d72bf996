package crosscheck;

import crosscheck.ClassFile.Member;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Makes one of the solution's classes fit to be run many times.
 *
 * <p>What the allow-list lacks is refused when it is reached, not when it is loaded: templates
 * are full of debugging code that never runs.
 */
final class Rewriter {
    private static final String HOOKS = "crosscheck/Hooks";
    private static final String THREAD = "java/lang/Thread";
    private static final String SOLUTION_THREAD = "crosscheck/SolutionThread";
    /** The members for which {@link Hooks} has a stand-in. */
    private static final Map<String, Set<String>> HOOKED =
            Map.of(
                    "java/lang/System", Set.of("exit", "getProperties", "console"),
                    "java/lang/Runtime", Set.of("exit", "halt", "addShutdownHook"),
                    "java/lang/IO", Set.of("readln"),
                    "java/io/FileDescriptor", Set.of("in", "out", "err"));

    private final Classes classes;
    private final ClassFile file;
    private final ConstantPool pool;
    private final List<int[]> bootstraps;
    private final boolean isResetInPlace;
    /** Whether the class uses an order that differs from JVM to JVM. Set by {@link #rewrite}. */
    boolean isRandom;

    Rewriter(Classes classes, ClassFile file) {
        this.classes = classes;
        this.file = file;
        pool = file.pool;
        bootstraps = file.bootstraps();
        isResetInPlace = classes.withStatics().contains(file);
    }

    byte[] rewrite() {
        if (file.declares(new Reference(file.name, "finalize", "()V"))) {
            throw new StepDown("it has a finalizer");
        }
        List<Member> fields = new ArrayList<>();
        for (Member field : file.fields) {
            boolean isReset = isResetInPlace && Modifier.isStatic(field.access);
            int access = isReset ? field.access & ~Modifier.FINAL : field.access;
            fields.add(new Member(access, field.name, field.descriptor, field.attributes));
        }
        List<Member> methods = new ArrayList<>();
        for (Member method : file.methods) {
            methods.add(method.attributes.containsKey("Code") ? rewritten(method) : method);
        }
        if (isResetInPlace) {
            methods.add(clearer());
        }
        String superName = file.superName.equals(THREAD) ? SOLUTION_THREAD : file.superName;
        return file.with(superName, fields, methods);
    }

    private Member clearer() {
        Bytes code = new Bytes();
        for (Member field : file.fields) {
            if (field.isStaticVariable()) {
                code.u1(zero(field.descriptor)).u1(Opcodes.PUTSTATIC);
                code.u2(pool.addField(file.name, field.name, field.descriptor));
            }
        }
        Map<String, byte[]> body = Map.of("Code", Code.straight(code.u1(Opcodes.RETURN), 2));
        return new Member(Modifier.STATIC, Statics.CLEAR, "()V", body);
    }

    private static int zero(String descriptor) {
        switch (descriptor.charAt(0)) {
            case 'L':
            case '[':
                return Opcodes.ACONST_NULL;
            case 'J':
                return Opcodes.LCONST_0;
            case 'F':
                return Opcodes.FCONST_0;
            case 'D':
                return Opcodes.DCONST_0;
            default:
                return Opcodes.ICONST_0;
        }
    }

    private Member rewritten(Member method) {
        Code code = new Code(method.attributes.get("Code"), pool);
        // Checking on entry also covers calls through method references.
        int number = classes.staticsNumber(file.name);
        if (number >= 0 && (Modifier.isStatic(method.access) || method.name.equals("<init>"))) {
            code.insertOnEntry(use(number));
        }
        for (Code.Handler handler : code.handlers) {
            if (catchesErrors(handler) && !onlyUnlocks(code, handler)) {
                Bytes copy = new Bytes().u1(Opcodes.DUP);
                Bytes check = call(copy, HOOKS, "caught", "(Ljava/lang/Throwable;)V");
                code.insertOnCatch(handler.target, check);
            }
        }
        for (int offset = 0; offset < code.length(); offset = code.next(offset)) {
            rewriteInstruction(code, offset);
        }
        Map<String, byte[]> attributes = new LinkedHashMap<>(method.attributes);
        attributes.put("Code", code.toAttribute());
        boolean isRenamed = isResetInPlace && method.name.equals(ClassFile.INITIALISER);
        String name = isRenamed ? Statics.INITIALISE : method.name;
        return new Member(method.access, name, method.descriptor, attributes);
    }

    private boolean catchesErrors(Code.Handler handler) {
        return handler.type == 0 || !pool.className(handler.type).endsWith("Exception");
    }

    /** The handler of a {@code synchronized} block must run: store, load, unlock, rethrow. */
    private static boolean onlyUnlocks(Code code, Code.Handler handler) {
        int second = code.next(handler.target);
        int third = second < code.length() ? code.next(second) : second;
        return handler.type == 0
                && third < code.length()
                && code.opcode(third) == Opcodes.MONITOREXIT;
    }

    private void rewriteInstruction(Code code, int offset) {
        int opcode = code.opcode(offset);
        if (Opcodes.usesMember(opcode)) {
            rewriteMemberUse(code, offset);
        } else if (opcode == Opcodes.NEW) {
            String type = pool.className(code.constant(offset));
            if (type.equals(THREAD)) {
                code.replace(offset, opcode, pool.addClass(SOLUTION_THREAD));
            }
            // The constructor's check would come after the arguments are evaluated.
            initialiseBefore(code, offset, type);
        } else if (opcode == Opcodes.INVOKEDYNAMIC) {
            for (int constant : bootstraps.get(pool.bootstrapNumber(code.constant(offset)))) {
                checkHandle(code, offset, constant);
            }
        } else if (opcode >= Opcodes.LDC && opcode <= Opcodes.LDC2_W) {
            int tag = pool.tag(code.constant(offset));
            if (tag == ConstantPool.METHOD_HANDLE || tag == ConstantPool.DYNAMIC) {
                refuseBefore(code, offset, "it uses dynamic constants");
            }
        }
    }

    private void rewriteMemberUse(Code code, int offset) {
        int opcode = code.opcode(offset);
        Reference member = pool.reference(code.constant(offset));
        String owner = classes.declarer(member);
        if (classes.contains(owner)) {
            if (opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC) {
                initialiseBefore(code, offset, owner);
            }
        } else if (owner.equals(THREAD) && member.name.equals("<init>")) {
            int standIn = pool.addMethod(SOLUTION_THREAD, member.name, member.descriptor);
            code.replace(offset, opcode, standIn);
        } else if (HOOKED.getOrDefault(owner, Set.of()).contains(member.name)) {
            int standIn = pool.addMethod(HOOKS, member.name, staticDescriptor(opcode, member));
            code.replace(offset, Opcodes.INVOKESTATIC, standIn);
        } else {
            checkAllowed(code, offset, member);
        }
    }

    private static String staticDescriptor(int opcode, Reference member) {
        switch (opcode) {
            case Opcodes.GETSTATIC:
                return "()".concat(member.descriptor);
            case Opcodes.INVOKEVIRTUAL:
                return String.join("", "(L", member.owner, ";", member.descriptor.substring(1));
            default:
                return member.descriptor;
        }
    }

    /** A method reference gets no stand-in, so the members that have one are refused here. */
    private void checkHandle(Code code, int offset, int constant) {
        if (pool.tag(constant) == ConstantPool.METHOD_HANDLE) {
            checkAllowed(code, offset, pool.handleTarget(constant));
        }
    }

    private void checkAllowed(Code code, int offset, Reference member) {
        String owner = classes.declarer(member);
        isRandom |= AllowList.shuffles(owner, member.name);
        if (!classes.contains(owner) && !AllowList.allows(owner, member.name)) {
            String type = owner.substring(owner.lastIndexOf('/') + 1);
            String used = member.name.equals("<init>") ? type : String.join(".", type, member.name);
            refuseBefore(code, offset, "it uses ".concat(used));
        }
    }

    private void refuseBefore(Code code, int offset, String reason) {
        Bytes push = new Bytes().u1(Opcodes.LDC_W).u2(pool.addString(reason));
        code.insertBefore(offset, call(push, HOOKS, "refuse", "(Ljava/lang/String;)V"));
    }

    private void initialiseBefore(Code code, int offset, String type) {
        int number = classes.staticsNumber(type);
        // A class's own code only runs once its initialisation has begun.
        if (number >= 0 && number != classes.staticsNumber(file.name)) {
            code.insertBefore(offset, use(number));
        }
    }

    private Bytes use(int number) {
        return call(new Bytes().u1(Opcodes.SIPUSH).u2(number), "crosscheck/Statics", "use", "(I)V");
    }

    private Bytes call(Bytes arguments, String owner, String name, String descriptor) {
        return arguments.u1(Opcodes.INVOKESTATIC).u2(pool.addMethod(owner, name, descriptor));
    }
}
