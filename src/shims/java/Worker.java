package crosscheck;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Runs one Java or Kotlin solution on many inputs, and speaks the harness's protocol.
 *
 * <p>Usage: {@code crosscheck.Worker FOLDER|JAR MAINCLASS|- [arguments]}
 *
 * <p>The solution's classes are rewritten once ({@link Rewriter}), so that their statics can be
 * initialised again, the calls that end or outlive a run go to {@link Hooks}, and reaching
 * anything outside the {@link AllowList} steps down. Each {@link Run} then finds them as a fresh
 * process would, while the JIT's work and the linked call sites are kept.
 */
public final class Worker {
    private static final int FULL_JOURNAL = 4 << 20;
    private static final int RECORD_HEADER = 12;
    /** A worker that is spoiled sooner than this gains nothing over fresh processes. */
    private static final int FEWEST_USEFUL_RUNS = 10;

    private final DataInputStream requests =
            new DataInputStream(new FileInputStream("/dev/fd/197"));
    private final RandomAccessFile journal = new RandomAccessFile("/dev/fd/199", "rw");
    private final Surroundings surroundings = new Surroundings();
    private final Program program;
    private final String[] arguments;
    private long runs;
    private boolean isSpent;

    private Worker(String[] command) throws IOException {
        try {
            program = new Program(new File(command[0]), command[1]);
        } catch (IOException e) {
            throw new StepDown("its class path is not one folder or jar");
        }
        arguments = Arrays.copyOfRange(command, 2, command.length);
    }

    public static void main(String[] command) {
        SolutionThread.startMain(() -> work(command));
    }

    private static void work(String[] command) {
        try (OutputStream messages = new FileOutputStream("/dev/fd/198")) {
            try {
                new Worker(command).serve(messages);
            } catch (StepDown refusal) {
                say(messages, "down " + refusal.getMessage());
            }
            Runtime.getRuntime().halt(0);
        } catch (IOException | RuntimeException e) {
            e.printStackTrace();
        } finally {
            // The solution's threads must not keep a broken worker alive.
            Runtime.getRuntime().halt(1);
        }
    }

    private static void say(OutputStream messages, String line) throws IOException {
        messages.write(line.concat("\n").getBytes(StandardCharsets.UTF_8));
    }

    private void serve(OutputStream messages) throws IOException {
        say(messages, program.isRandom() ? "ready random" : "ready");
        while (!isSpent) {
            byte[] request;
            try {
                request = new byte[Integer.reverseBytes(requests.readInt())];
            } catch (EOFException finished) {
                return;
            }
            requests.readFully(request);
            runBatch(ByteBuffer.wrap(request).order(ByteOrder.LITTLE_ENDIAN));
            say(messages, isSpent ? "retire" : "done");
        }
    }

    private void runBatch(ByteBuffer request) throws IOException {
        journal.seek(0);
        int written = 0;
        for (int left = request.getInt(); left > 0 && written < FULL_JOURNAL && !isSpent; left--) {
            String[] seen = argumentsWith(field(request));
            byte[] input = field(request);
            long start = System.nanoTime();
            Run run = new Run(surroundings);
            byte[] output = run.perform(program, seen, input);
            written += record(output, (System.nanoTime() - start) / 1000);
            runs++;
            if (run.damage() != null && runs < FEWEST_USEFUL_RUNS) {
                throw new StepDown(run.damage());
            }
            isSpent = run.damage() != null || program.isWornOut();
        }
    }

    private static byte[] field(ByteBuffer request) {
        byte[] bytes = new byte[request.getInt()];
        request.get(bytes);
        return bytes;
    }

    private String[] argumentsWith(byte[] last) {
        String[] seen = arguments.clone();
        if (last.length > 0) {
            seen[seen.length - 1] = new String(last, StandardCharsets.UTF_8);
        }
        return seen;
    }

    /** Writes one record, a failure if there is no output, and returns its size. */
    private int record(byte[] output, long microseconds) throws IOException {
        byte[] bytes = output == null ? new byte[0] : output;
        ByteBuffer record = ByteBuffer.allocate(RECORD_HEADER + bytes.length);
        record.order(ByteOrder.LITTLE_ENDIAN).putInt(output == null ? 1 : 0);
        record.putInt((int) Math.min(microseconds, Integer.MAX_VALUE));
        journal.write(record.putInt(bytes.length).put(bytes).array());
        return record.capacity();
    }
}
