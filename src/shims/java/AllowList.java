package crosscheck;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The parts of the JDK and of Kotlin's library that leave nothing behind, or only what {@link
 * Surroundings} restores, and that start no threads.
 */
final class AllowList {
    /** Allowed whole, without their subpackages, but for the exceptions below. */
    private static final Set<String> PACKAGES =
            words(
                    "java/io java/math java/nio java/nio/charset java/text java/time"
                            + " java/time/format java/time/temporal java/awt/geom java/util"
                            + " java/util/function java/util/random java/util/regex"
                            + " java/util/stream java/util/concurrent/atomic"
                            + " java/util/concurrent/locks"
                            + " kotlin kotlin/collections kotlin/collections/builders"
                            + " kotlin/collections/unsigned kotlin/comparisons kotlin/coroutines"
                            + " kotlin/coroutines/intrinsics kotlin/coroutines/jvm/internal"
                            + " kotlin/enums kotlin/internal kotlin/jvm kotlin/jvm/functions"
                            + " kotlin/jvm/internal kotlin/jdk7 kotlin/math kotlin/properties"
                            + " kotlin/random kotlin/ranges kotlin/sequences kotlin/streams/jdk8"
                            + " kotlin/text kotlin/time");
    private static final Set<String> REFUSED_CLASSES =
            words(
                    "java/io/Console java/io/ObjectInputStream java/io/ObjectOutputStream"
                            + " java/io/ObjectStreamClass java/io/ObjectInputFilter"
                            + " java/io/PipedInputStream java/io/PipedReader"
                            + " java/util/ResourceBundle java/util/ServiceLoader java/util/Timer"
                            + " java/util/TimeZone java/util/SimpleTimeZone"
                            + " java/util/stream/StreamSupport"
                            + " java/util/concurrent/locks/LockSupport");
    /** Refused in any class: they reach a thread pool, the worker's frames or the string table. */
    private static final Set<String> REFUSED_MEMBERS =
            words("parallel parallelStream parallelPrefix parallelSetAll getStackTrace intern");

    /** What these make is iterated in an order that each JVM draws at random when it starts. */
    private static final Set<String> SHUFFLING =
            words(
                    "java/util/Set.of java/util/Set.copyOf java/util/Map.of java/util/Map.copyOf"
                            + " java/util/Map.ofEntries"
                            + " java/util/stream/Collectors.toUnmodifiableSet"
                            + " java/util/stream/Collectors.toUnmodifiableMap");

    private static final Set<String> CLASSES = new HashSet<>();
    /** Classes of which only these members are allowed. */
    private static final Map<String, Set<String>> MEMBERS = new HashMap<>();

    static {
        allowClasses(
                "java/lang/",
                "Appendable AutoCloseable Boolean Byte CharSequence Character Comparable Double"
                        + " Enum Float Integer Iterable Long Math Number Object Readable Record"
                        + " Runnable Short StrictMath String StringBuffer StringBuilder"
                        + " ThreadLocal Throwable Void ref/WeakReference reflect/Array"
                        + " invoke/LambdaMetafactory invoke/StringConcatFactory"
                        + " runtime/ObjectMethods runtime/SwitchBootstraps");
        allowClasses(
                "java/util/concurrent/",
                "ArrayBlockingQueue BlockingDeque BlockingQueue Callable ConcurrentHashMap"
                        + " ConcurrentLinkedDeque ConcurrentLinkedQueue ConcurrentMap"
                        + " ConcurrentNavigableMap ConcurrentSkipListMap ConcurrentSkipListSet"
                        + " CopyOnWriteArrayList CopyOnWriteArraySet CountDownLatch"
                        + " LinkedBlockingDeque LinkedBlockingQueue PriorityBlockingQueue Semaphore"
                        + " ThreadLocalRandom TimeUnit");
        allowClasses("java/awt/", "Dimension Point Polygon Rectangle");
        allowClasses("java/security/", "MessageDigest SecureRandom");
        allowClasses("java/nio/", "file/Paths file/StandardOpenOption channels/Channels");
        allowClasses("java/nio/channels/", "ReadableByteChannel WritableByteChannel");
        allowClasses("kotlin/io/", "ByteStreamsKt CloseableKt TextStreamsKt");

        allowMembers(
                "java/lang/System",
                "in out err setIn setOut setErr arraycopy currentTimeMillis nanoTime gc getenv"
                        + " getProperty getSecurityManager identityHashCode lineSeparator");
        allowMembers(
                "java/lang/Runtime",
                "getRuntime availableProcessors freeMemory maxMemory totalMemory gc");
        // The thread that is `main` outlives the run, so nothing may mark it and read the mark.
        allowMembers(
                "java/lang/Thread",
                "currentThread start run join sleep yield getName isAlive setDaemon setPriority"
                        + " setUncaughtExceptionHandler setDefaultUncaughtExceptionHandler"
                        + " getClass");
        allowMembers("java/lang/ThreadGroup", "<init>");
        allowMembers(
                "java/lang/Class",
                "cast desiredAssertionStatus getCanonicalName getComponentType getEnumConstants"
                        + " getName getSimpleName isArray isAssignableFrom isInstance isPrimitive"
                        + " equals toString");
        allowMembers("java/lang/IO", "print println");
        // Nothing here can remove the links that the working folder starts with, or nest files.
        allowMembers(
                "java/io/File",
                "<init> canRead canWrite createNewFile exists getAbsoluteFile getAbsolutePath"
                        + " getName getPath isDirectory isFile length separator separatorChar"
                        + " toPath toString");
        allowMembers("java/nio/file/Path", "of toAbsolutePath toFile toString resolve");
        allowMembers(
                "java/nio/file/Files",
                "exists lines newBufferedReader newBufferedWriter newInputStream newOutputStream"
                        + " readAllBytes readAllLines readString write writeString");
        allowMembers("java/nio/channels/FileChannel", "close position read size write");
        allowMembers(
                "kotlin/io/FilesKt",
                "appendText forEachLine readBytes readLines readText writeBytes writeText");
    }

    private AllowList() {}

    private static Set<String> words(String text) {
        return Set.of(text.split(" "));
    }

    private static void allowClasses(String prefix, String names) {
        for (String name : words(names)) {
            CLASSES.add(prefix.concat(name));
        }
    }

    private static void allowMembers(String owner, String names) {
        MEMBERS.put(owner, words(names));
    }

    static boolean shuffles(String owner, String member) {
        return SHUFFLING.contains(String.join(".", owner, member));
    }

    static boolean allows(String owner, String member) {
        if (owner.startsWith("[")) {
            return true;
        }
        int nested = owner.indexOf('$');
        String type = nested < 0 ? owner : owner.substring(0, nested);
        if (REFUSED_CLASSES.contains(type) || REFUSED_MEMBERS.contains(member)) {
            return false;
        }
        if (MEMBERS.containsKey(owner)) {
            // Kotlin calls `NAME$default` when arguments are left out.
            return MEMBERS.get(owner).contains(member.replace("$default", ""));
        }
        boolean isThrowable = type.endsWith("Exception") || type.endsWith("Error");
        return CLASSES.contains(type)
                || PACKAGES.contains(type.substring(0, Math.max(0, type.lastIndexOf('/'))))
                || type.startsWith("java/") && isThrowable;
    }
}
