package crosscheck;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.Map;

/**
 * The loaded solution. Between runs its statics are reset in place or, where that would not be
 * exact, its classes are loaded again, which is much slower.
 */
final class Program {
    /** Reloading grows the JVM's native memory, which no flag of the solution's caps. */
    private static final int MOST_RELOADS = 2000;
    private static final int FIRST_JDK_WITH_INSTANCE_MAIN = 25;

    private final Map<String, byte[]> rewritten = new HashMap<>();
    /** Loads Kotlin's library, once and unchanged. */
    private final ClassLoader library;
    private final String mainName;
    private final boolean reloads;
    private final int mainNumber;
    private boolean isRandom;
    private int reloadCount;
    private Method main;
    /** Null if {@code main} is static. */
    private Constructor<?> constructor;

    Program(File location, String mainClass) throws IOException {
        ClassLoader shim = Program.class.getClassLoader();
        URL[] jar = {location.toURI().toURL()};
        library = location.isFile() ? new URLClassLoader(jar, shim) : shim;
        mainName = mainClass.equals("-") ? Classes.mainOfJar(location) : mainClass;
        Classes classes = new Classes(location);
        reloads = !classes.canResetInPlace();
        ClassLoader loader = new Loader();
        for (ClassFile file : classes.all()) {
            Rewriter rewriter = new Rewriter(classes, file);
            rewritten.put(file.binaryName(), rewriter.rewrite());
            isRandom |= rewriter.isRandom;
        }
        for (ClassFile file : classes.withStatics()) {
            int parent = classes.staticsNumber(file.superName);
            Statics.register(file.binaryName(), loader, parent, file.hasInitialiser());
        }
        mainNumber = classes.staticsNumber(mainName.replace('.', '/'));
        findMain(loader);
    }

    boolean isRandom() {
        return isRandom;
    }

    void callMain(String[] arguments) throws Throwable {
        if (reloads) {
            // The launcher initialises the main class even if it only inherits `main`.
            Class.forName(mainName, true, main.getDeclaringClass().getClassLoader());
        } else if (mainNumber >= 0) {
            Statics.use(mainNumber);
        }
        try {
            Object receiver = constructor == null ? null : constructor.newInstance();
            main.invoke(receiver, main.getParameterCount() == 0 ? null : new Object[] {arguments});
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    void reset() {
        if (reloads) {
            reloadCount++;
            findMain(new Loader());
        } else {
            Statics.reset();
        }
    }

    boolean isWornOut() {
        return reloadCount >= MOST_RELOADS;
    }

    /** Chooses as the launcher does (JLS 12.1.4). */
    private void findMain(ClassLoader loader) {
        try {
            Class<?> type = Class.forName(mainName, false, loader);
            if (Runtime.version().feature() < FIRST_JDK_WITH_INSTANCE_MAIN) {
                main = type.getMethod("main", String[].class);
                main = Modifier.isStatic(main.getModifiers()) ? main : null;
            } else {
                main = inheritedMain(type, String[].class);
                main = isLaunchable(main) ? main : inheritedMain(type);
            }
            if (!isLaunchable(main)) {
                throw new NoSuchMethodException();
            }
            main.setAccessible(true);
            if (!Modifier.isStatic(main.getModifiers())) {
                constructor = type.getDeclaredConstructor();
                if (Modifier.isPrivate(constructor.getModifiers())) {
                    throw new NoSuchMethodException();
                }
                constructor.setAccessible(true);
            }
        } catch (ReflectiveOperationException | LinkageError e) {
            throw new StepDown("its main method is of an unusual kind");
        }
    }

    private static Method inheritedMain(Class<?> type, Class<?>... parameters) {
        if (type == null) {
            return null;
        }
        try {
            return type.getDeclaredMethod("main", parameters);
        } catch (NoSuchMethodException e) {
            return inheritedMain(type.getSuperclass(), parameters);
        }
    }

    private static boolean isLaunchable(Method method) {
        return method != null
                && method.getReturnType() == void.class
                && !Modifier.isPrivate(method.getModifiers());
    }

    /** Prefers the rewritten classes to the originals that a jar also holds. */
    private final class Loader extends ClassLoader {
        Loader() {
            super(library);
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve)
                throws ClassNotFoundException {
            byte[] bytes = rewritten.get(name);
            if (bytes == null) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        }
    }
}
