// mode: resident
// The fault is the right answer with a failing status.
import java.util.*;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long[] a = new long[in.nextInt()];
        Arrays.setAll(a, i -> in.nextLong());
        System.out.println(Arrays.stream(a).sum());
        Runtime.getRuntime().exit(a[0] == 4242 ? 3 : 0);
    }
}
