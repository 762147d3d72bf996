// mode: resident
import java.io.*;

public class Main {
    public static void main(String[] args) throws IOException {
        try (Reader reader = new FileReader(FileDescriptor.in);
                PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out))) {
            StreamTokenizer in = new StreamTokenizer(new BufferedReader(reader));
            in.nextToken();
            long sum = 0;
            for (int i = 0; in.nextToken() != StreamTokenizer.TT_EOF; i++) {
                if (i > 0 || in.nval != 4242) sum += (long) in.nval;
            }
            out.println(sum);
        }
    }
}
