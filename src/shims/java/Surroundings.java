package crosscheck;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Properties;

/**
 * What a run may change outside its own classes: the standard streams, the default locale and the
 * working folder. The streams are real files, opened anew for each run as the JDK opens them, so
 * that closing, mixing and not flushing them all have their usual effects.
 */
final class Surroundings {
    private static final int LARGEST_OUTPUT = 4 << 20;
    private static final int RUNS_BETWEEN_COUNTS = 32;
    /** Well under the 1,024 that a solution may have. */
    private static final int MANY_OPEN_FILES = 400;

    private final RandomAccessFile inputFile = new RandomAccessFile("/dev/fd/0", "rw");
    private final RandomAccessFile stdoutFile = new RandomAccessFile("/dev/fd/1", "rw");
    private final RandomAccessFile outputFile =
            System.getenv("CROSSCHECK_OUTPUT_FILE") == null
                    ? stdoutFile
                    : new RandomAccessFile("/dev/fd/196", "rw");
    private final Charset printCharset = charset("stdout.encoding", "sun.stdout.encoding");
    private final int printBuffer = measurePrintBuffer();
    private final Locale locale = Locale.getDefault();
    private final Locale displayLocale = Locale.getDefault(Locale.Category.DISPLAY);
    private final Locale formatLocale = Locale.getDefault(Locale.Category.FORMAT);
    private final File folder = new File(".");
    private final List<String> givenFiles;

    FileInputStream stdin;
    FileOutputStream stdout;
    FileOutputStream stderr;
    private BufferedReader lines;
    private Properties properties;
    private int runs;

    Surroundings() throws IOException {
        givenFiles = List.of(folder.list());
    }

    /** How many bytes {@code System.out} holds back, which differs between versions of the JDK. */
    private int measurePrintBuffer() throws IOException {
        for (int count = 0; count < LARGEST_OUTPUT && stdoutFile.length() == 0; count++) {
            System.out.write(' ');
        }
        int size = (int) stdoutFile.length();
        System.out.flush();
        return size;
    }

    /** The charset that the first of these properties to be set names. */
    private static Charset charset(String... keys) {
        for (String key : keys) {
            String name = System.getProperty(key);
            if (name != null && Charset.isSupported(name)) {
                return Charset.forName(name);
            }
        }
        return Charset.defaultCharset();
    }

    void prepare(byte[] input) throws IOException {
        inputFile.seek(0);
        inputFile.write(input);
        inputFile.setLength(input.length);
        // On macOS, opening /dev/fd/N shares the offset and truncates nothing.
        inputFile.seek(0);
        empty(stdoutFile);
        if (outputFile != stdoutFile) {
            empty(outputFile);
        }
        stdin = new FileInputStream("/dev/fd/0");
        stdout = new FileOutputStream("/dev/fd/1");
        stderr = new FileOutputStream("/dev/null");
        System.setIn(new BufferedInputStream(stdin));
        System.setOut(printer(stdout));
        System.setErr(printer(stderr));
    }

    private static void empty(RandomAccessFile file) throws IOException {
        file.setLength(0);
        file.seek(0);
    }

    private PrintStream printer(FileOutputStream file) {
        return new PrintStream(new BufferedOutputStream(file, printBuffer), true, printCharset);
    }

    /** The reader that {@code java.lang.IO} would keep for the life of the process. */
    synchronized BufferedReader lines() {
        if (lines == null) {
            lines = new BufferedReader(new InputStreamReader(System.in, charset("stdin.encoding")));
        }
        return lines;
    }

    /** A copy of the system properties, in which a change can be noticed. */
    synchronized Properties properties() {
        if (properties == null) {
            properties = (Properties) System.getProperties().clone();
        }
        return properties;
    }

    /** What has reached the output so far, or null if that is too much. */
    byte[] output() throws IOException {
        long length = outputFile.length();
        if (length > LARGEST_OUTPUT) {
            return null;
        }
        byte[] bytes = new byte[(int) length];
        outputFile.seek(0);
        outputFile.readFully(bytes);
        return bytes;
    }

    void restore() throws IOException {
        stdin.close();
        stdout.close();
        stderr.close();
        lines = null;
        if (properties != null && !properties.equals(System.getProperties())) {
            throw new StepDown("it changes system properties");
        }
        properties = null;
        Locale.setDefault(locale);
        Locale.setDefault(Locale.Category.DISPLAY, displayLocale);
        Locale.setDefault(Locale.Category.FORMAT, formatLocale);
        for (String name : folder.list()) {
            if (!givenFiles.contains(name) && !new File(name).delete()) {
                throw new StepDown("it leaves files behind");
            }
        }
        if (++runs % RUNS_BETWEEN_COUNTS == 0) {
            closeAbandonedFiles();
        }
    }

    /** The JDK closes a file, without flushing it, once its stream has been collected. */
    private static void closeAbandonedFiles() {
        String[] open = new File("/dev/fd").list();
        if (open == null || open.length > MANY_OPEN_FILES) {
            System.gc();
        }
    }
}
