// mode: resident
// The fault closes the output too early.
import java.util.*;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long[] a = new long[in.nextInt()];
        Arrays.setAll(a, i -> in.nextLong());
        in.close();
        System.err.close();
        if (a[0] == 4242) System.out.close();
        System.out.println(Arrays.stream(a).sum());
        System.out.close();
    }
}
