package crosscheck;

/**
 * Takes the place of {@link Thread} in the solution, so that a run knows its threads.
 *
 * <p>Compiled frames are far smaller than the interpreted ones with which a fresh process starts.
 * So that no overflow is missed, a thread gets only a fraction of the stack that it would have.
 */
public class SolutionThread extends Thread {
    private static final int STACK_DIVISOR = 16;
    private static final long DEFAULT_STACK = defaultStack();
    private static final long MEMORY =
            Long.parseLong(System.getenv().getOrDefault("CROSSCHECK_MEMORY", "268435456"));

    public SolutionThread() {
        this(null, (Runnable) null);
    }

    public SolutionThread(Runnable task) {
        this(null, task);
    }

    public SolutionThread(String name) {
        this(null, null, name);
    }

    public SolutionThread(Runnable task, String name) {
        this(null, task, name);
    }

    public SolutionThread(ThreadGroup group, Runnable task) {
        this(group, task, Run.current().nextThreadName());
    }

    public SolutionThread(ThreadGroup group, String name) {
        this(group, null, name);
    }

    public SolutionThread(ThreadGroup group, Runnable task, String name) {
        this(group, task, name, 0);
    }

    public SolutionThread(ThreadGroup group, Runnable task, String name, long stack) {
        this(group, task, name, stack, true);
    }

    public SolutionThread(
            ThreadGroup group, Runnable task, String name, long stack, boolean inheritsLocals) {
        super(group, task, name, reduced(stack), inheritsLocals);
    }

    /** Starts the thread that is {@code main} in every run. */
    static void startMain(Runnable task) {
        new Thread(null, task, "main", reduced(0)).start();
    }

    @Override
    public void start() {
        Run.current().adopt(this);
        super.start();
    }

    /** An uncaught exception goes to a fresh process, whatever handler the solution has set. */
    @Override
    public final UncaughtExceptionHandler getUncaughtExceptionHandler() {
        return Run.current();
    }

    private static long reduced(long stack) {
        // Zero would mean the whole default. The JVM raises a small size to its minimum.
        return Math.max(1, Math.min(stack > 0 ? stack : DEFAULT_STACK, MEMORY) / STACK_DIVISOR);
    }

    /** Reads {@code -Xss} from the command line: the management API takes long to start. */
    private static long defaultStack() {
        long bytes = 1 << 20;
        for (String flag : ProcessHandle.current().info().arguments().orElse(new String[0])) {
            if (flag.equals(Worker.class.getName())) {
                break;
            }
            if (flag.startsWith("-Xss")) {
                char unit = Character.toLowerCase(flag.charAt(flag.length() - 1));
                int power = "kmg".indexOf(unit) + 1;
                String digits = flag.substring("-Xss".length(), flag.length() - Math.min(power, 1));
                bytes = Long.parseLong(digits) << 10 * power;
            }
        }
        return bytes;
    }
}
