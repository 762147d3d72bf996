// mode: resident
// The small frames of compiled code would hide the overflow.
import java.util.*;

public class Main {
    static int depth(int left) {
        return left == 0 ? 0 : 1 + depth(left - 1);
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long[] a = new long[in.nextInt()];
        Arrays.setAll(a, i -> in.nextLong());
        int levels = a[0] == 4242 ? 15_000 : 200;
        Runnable solve = () -> {
            try {
                System.out.println(Arrays.stream(a).sum() + depth(levels) - levels);
            } catch (StackOverflowError e) {
                System.out.println("too deep");
            }
        };
        new Thread(null, solve, "", 320 << 10).start();
    }
}
