package crosscheck;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What stands for one process: its threads, its shutdown and its result.
 *
 * <p>The first exit or failure decides the run. Whatever its threads do afterwards is not seen.
 */
final class Run implements Thread.UncaughtExceptionHandler {
    private static final int POLL_MILLISECONDS = 5;
    private static final long GRACE_NANOSECONDS = 100_000_000;

    private static volatile Run current;

    final Surroundings surroundings;
    private final Queue<Thread> threads = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unnamedThreads = new AtomicInteger();
    private final List<Thread> shutdownHooks = new ArrayList<>();
    private boolean isShuttingDown;
    private volatile boolean isDecided;
    private volatile byte[] output;
    private volatile String refusal;
    private volatile String damage;

    Run(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    static Run current() {
        return current;
    }

    /** Returns the output, or null if a fresh process must be asked. */
    byte[] perform(Program program, String[] arguments, byte[] input) throws IOException {
        current = this;
        surroundings.prepare(input);
        try {
            program.callMain(arguments);
            awaitThreads();
            exit(0);
        } catch (Throwable thrown) {
            fail(thrown);
        }
        if (refusal != null) {
            throw new StepDown(refusal);
        }
        if (threadsEnd()) {
            surroundings.restore();
            program.reset();
        } else {
            damage = "it leaves a thread running";
        }
        return output;
    }

    /** Why this worker is unfit for another run, or null. */
    String damage() {
        return damage;
    }

    String nextThreadName() {
        return "Thread-".concat(Integer.toString(unnamedThreads.getAndIncrement()));
    }

    void adopt(Thread thread) {
        threads.add(thread);
    }

    /** Waits as the JVM does once {@code main} has returned. */
    private void awaitThreads() throws InterruptedException {
        boolean hasWaited;
        do {
            hasWaited = false;
            for (Thread thread : threads) {
                if (!thread.isDaemon() && thread.isAlive()) {
                    await(thread);
                    hasWaited = true;
                }
            }
        } while (hasWaited && !isDecided);
    }

    private void await(Thread thread) throws InterruptedException {
        while (thread.isAlive() && !isDecided) {
            thread.join(POLL_MILLISECONDS);
        }
    }

    private boolean threadsEnd() {
        long deadline = System.nanoTime() + GRACE_NANOSECONDS;
        try {
            while (!threads.isEmpty() && System.nanoTime() < deadline) {
                Thread oldest = threads.element();
                oldest.join(POLL_MILLISECONDS);
                if (!oldest.isAlive()) {
                    threads.remove();
                }
            }
        } catch (InterruptedException e) {
            return false;
        }
        return threads.isEmpty();
    }

    synchronized void addShutdownHook(Thread hook) {
        if (isShuttingDown || hook.isAlive() || shutdownHooks.contains(hook)) {
            throw fail(null);
        }
        shutdownHooks.add(hook);
    }

    /** Runs the shutdown hooks, and decides the run. */
    void exit(int status) throws IOException, InterruptedException {
        synchronized (this) {
            // A second exit races with the first, or blocks for ever in a hook.
            if (status != 0 || isShuttingDown || isDecided) {
                fail(null);
                return;
            }
            isShuttingDown = true;
        }
        for (Thread hook : shutdownHooks) {
            hook.start();
        }
        for (Thread hook : shutdownHooks) {
            await(hook);
        }
        halt(0);
    }

    synchronized void halt(int status) throws IOException {
        if (!isDecided && status == 0) {
            output = surroundings.output();
        }
        isDecided = true;
    }

    /** Leaves the run to a fresh process, unless it is decided. The cause may be null. */
    synchronized Unwind fail(Throwable cause) {
        isDecided = true;
        // These can strike anywhere, even halfway through a change to the JDK's own state.
        if (cause instanceof StackOverflowError) {
            damage = "it recurses deeply";
        } else if (cause instanceof VirtualMachineError) {
            damage = "it fills the heap";
        }
        return new Unwind();
    }

    synchronized Unwind refuse(String reason) {
        if (!isDecided) {
            refusal = reason;
        }
        return fail(null);
    }

    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        fail(thrown);
    }
}
