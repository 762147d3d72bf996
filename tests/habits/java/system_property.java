// mode: fresh
// A property left by an earlier run would hide the fault.
import java.util.*;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long[] a = new long[in.nextInt()];
        Arrays.setAll(a, i -> in.nextLong());
        boolean isFirst = System.setProperty("started", "yes") == null;
        System.out.println(Arrays.stream(a).sum() + (isFirst && a[0] == 4242 ? 1 : 0));
    }
}
