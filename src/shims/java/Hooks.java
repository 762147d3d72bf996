package crosscheck;

import java.io.Console;
import java.io.FileDescriptor;
import java.io.IOError;
import java.io.IOException;
import java.util.Properties;

/**
 * What rewritten code calls. A stand-in has the name of the member that it replaces, and takes
 * that member's receiver, if any, as its first parameter.
 */
public final class Hooks {
    private Hooks() {}

    /** Comes before an instruction that uses something outside the allow-list. */
    public static void refuse(String reason) {
        throw Run.current().refuse(reason);
    }

    /** Comes first in each handler that could catch an {@link Error}. */
    public static void caught(Throwable thrown) {
        // A worker may meet these where a fresh process would not.
        if (thrown instanceof Unwind
                || thrown instanceof VirtualMachineError
                || thrown instanceof LinkageError) {
            throw Run.current().fail(thrown);
        }
    }

    public static void exit(int status) {
        try {
            Run.current().exit(status);
        } catch (IOException | InterruptedException | RuntimeException e) {
            throw Run.current().fail(e);
        }
        throw new Unwind();
    }

    public static void exit(Runtime runtime, int status) {
        exit(status);
    }

    public static void halt(Runtime runtime, int status) {
        try {
            Run.current().halt(status);
        } catch (IOException e) {
            throw Run.current().fail(e);
        }
        throw new Unwind();
    }

    public static void addShutdownHook(Runtime runtime, Thread hook) {
        Run.current().addShutdownHook(hook);
    }

    public static FileDescriptor in() throws IOException {
        return Run.current().surroundings.stdin.getFD();
    }

    public static FileDescriptor out() throws IOException {
        return Run.current().surroundings.stdout.getFD();
    }

    public static FileDescriptor err() throws IOException {
        return Run.current().surroundings.stderr.getFD();
    }

    public static Properties getProperties() {
        return Run.current().surroundings.properties();
    }

    /** Only JDK 22 to 24 have a console without a terminal. */
    public static Console console() {
        if (System.console() != null) {
            refuse("it uses System.console");
        }
        return null;
    }

    public static String readln() {
        try {
            return Run.current().surroundings.lines().readLine();
        } catch (IOException e) {
            throw new IOError(e);
        }
    }

    public static String readln(String prompt) {
        System.out.print(prompt);
        System.out.flush();
        return readln();
    }
}
