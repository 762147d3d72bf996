package crosscheck;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** The solution's own classes, and what can only be told from all of them together. */
final class Classes {
    /** These keep state or start threads, so they are treated as the solution's own code. */
    private static final List<String> ADOPTED_FROM_KOTLIN =
            List.of("kotlin/io/ConsoleKt", "kotlin/io/LineReader", "kotlin/concurrent/ThreadsKt");
    /** These would go on handing out an enum's first constants, which the JDK caches. */
    private static final List<String> ENUM_CACHE_USERS =
            List.of("java/util/EnumMap", "java/util/EnumSet", "java/lang/runtime/SwitchBootstraps");

    private final Map<String, ClassFile> files = new TreeMap<>();
    private final List<ClassFile> withStatics = new ArrayList<>();
    private final boolean canResetInPlace;

    Classes(File location) throws IOException {
        if (location.isDirectory()) {
            readFolder(location);
        } else {
            readJar(location);
        }
        if (files.size() > Statics.MOST_CLASSES) {
            throw new StepDown("it has too many classes");
        }
        canResetInPlace = !hasFixedStatics() && !usesEnumCache();
        for (ClassFile file : files.values()) {
            if (canResetInPlace && file.hasStatics()) {
                withStatics.add(file);
            }
        }
    }

    static String mainOfJar(File location) throws IOException {
        try (JarFile jar = new JarFile(location)) {
            return jar.getManifest().getMainAttributes().getValue("Main-Class");
        }
    }

    private void readFolder(File folder) throws IOException {
        for (File entry : folder.listFiles()) {
            if (entry.isDirectory()) {
                readFolder(entry);
            } else if (entry.getName().endsWith(".class")) {
                add(Files.readAllBytes(entry.toPath()));
            }
        }
    }

    private void readJar(File location) throws IOException {
        try (JarFile jar = new JarFile(location)) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().endsWith(".class") && isOwn(entry.getName())) {
                    add(jar.getInputStream(entry).readAllBytes());
                }
            }
        }
    }

    private static boolean isOwn(String entry) {
        for (String prefix : ADOPTED_FROM_KOTLIN) {
            if (entry.startsWith(prefix)) {
                return true;
            }
        }
        return !entry.startsWith("kotlin/") && !entry.startsWith("META-INF/");
    }

    private void add(byte[] bytes) {
        ClassFile file = new ClassFile(bytes);
        files.put(file.name, file);
    }

    /** An interface's fields must stay final, and only the JVM applies a constant's value. */
    private boolean hasFixedStatics() {
        for (ClassFile file : files.values()) {
            if (Modifier.isInterface(file.access) && file.hasStatics()) {
                return true;
            }
            for (ClassFile.Member field : file.fields) {
                if (field.isStaticConstant() && !Modifier.isFinal(field.access)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean usesEnumCache() {
        boolean hasEnum = false;
        boolean asksCache = false;
        for (ClassFile file : files.values()) {
            hasEnum |= file.isEnum();
            for (Reference used : file.pool.references()) {
                asksCache |= ENUM_CACHE_USERS.contains(used.owner);
                asksCache |= used.name.equals("getEnumConstants");
                if (used.name.equals("valueOf")) {
                    ClassFile owner = files.get(used.owner);
                    // Every enum's own `valueOf` calls Enum's; that counts only if it is called.
                    boolean isGeneric = used.descriptor.startsWith("(Ljava/lang/Class;");
                    asksCache |= isGeneric ? !file.isEnum() : owner != null && owner.isEnum();
                }
            }
        }
        return hasEnum && asksCache;
    }

    boolean canResetInPlace() {
        return canResetInPlace;
    }

    Collection<ClassFile> all() {
        return files.values();
    }

    /** The classes that are reset in place, in the order of their numbers. */
    List<ClassFile> withStatics() {
        return withStatics;
    }

    /** The number of the class, or of its nearest ancestor that has one, or else -1. */
    int staticsNumber(String name) {
        ClassFile file = files.get(name);
        if (file == null) {
            return -1;
        }
        int number = withStatics.indexOf(file);
        return number >= 0 ? number : staticsNumber(file.superName);
    }

    /** The solution's class that declares the member, or else the library class that must. */
    String declarer(Reference member) {
        String name = member.owner;
        while (files.containsKey(name) && !files.get(name).declares(member)) {
            name = files.get(name).superName;
        }
        return name;
    }

    boolean contains(String name) {
        return files.containsKey(name);
    }
}
