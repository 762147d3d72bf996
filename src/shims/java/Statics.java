package crosscheck;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;

/**
 * Class initialisation, done here in the JVM's place so that it can be undone.
 *
 * <p>It keeps the JVM's order (JVMS 5.5): a class is initialised at its first use in each run,
 * after its superclass, while other threads wait.
 */
public final class Statics {
    /** The name that a class's {@code <clinit>} is given. */
    static final String INITIALISE = "crosscheck$initialise";
    /** An added method, which sets a class's static fields to zero. */
    static final String CLEAR = "crosscheck$clear";
    static final int MOST_CLASSES = Short.MAX_VALUE;

    private static final boolean[] IS_READY = new boolean[MOST_CLASSES];
    private static final List<Statics> CLASSES = new ArrayList<>();

    private final String name;
    private final ClassLoader loader;
    private final int parent;
    private final boolean hasInitialiser;
    private MethodHandle initialise;
    private MethodHandle clear;
    /** The thread that began to initialise the class in this run. */
    private volatile Thread claimant;

    private Statics(String name, ClassLoader loader, int parent, boolean hasInitialiser) {
        this.name = name;
        this.loader = loader;
        this.parent = parent;
        this.hasInitialiser = hasInitialiser;
    }

    /** Registers the class with the next number. Its parent's number is -1 if there is none. */
    static void register(String name, ClassLoader loader, int parent, boolean hasInitialiser) {
        CLASSES.add(new Statics(name, loader, parent, hasInitialiser));
    }

    /** Comes before each use that would make the JVM initialise the class. */
    public static void use(int number) {
        if (!IS_READY[number]) {
            CLASSES.get(number).initialise(number);
        }
    }

    private void initialise(int number) {
        if (claimant == Thread.currentThread()) {
            return;
        }
        synchronized (this) {
            if (claimant != null) {
                return;
            }
            claimant = Thread.currentThread();
            try {
                link();
                if (parent >= 0) {
                    use(parent);
                }
                if (hasInitialiser) {
                    initialise.invokeExact();
                }
            } catch (Throwable thrown) {
                throw Run.current().fail(thrown);
            }
            IS_READY[number] = true;
        }
    }

    private void link() throws ReflectiveOperationException {
        if (clear == null) {
            Class<?> type = Class.forName(name, false, loader);
            MethodHandles.Lookup lookup =
                    MethodHandles.privateLookupIn(type, MethodHandles.lookup());
            MethodType action = MethodType.methodType(void.class);
            initialise = hasInitialiser ? lookup.findStatic(type, INITIALISE, action) : null;
            clear = lookup.findStatic(type, CLEAR, action);
        }
    }

    static void reset() {
        for (int number = 0; number < CLASSES.size(); number++) {
            Statics statics = CLASSES.get(number);
            if (statics.claimant != null) {
                try {
                    statics.clear.invokeExact();
                } catch (Throwable thrown) {
                    throw new StepDown("its static fields cannot be reset");
                }
                statics.claimant = null;
                IS_READY[number] = false;
            }
        }
    }
}
