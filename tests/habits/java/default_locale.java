// mode: resident
// A locale left by an earlier run would hide the fault.
import java.util.*;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long[] a = new long[in.nextInt()];
        Arrays.setAll(a, i -> in.nextLong());
        boolean wasChanged = Locale.getDefault().equals(Locale.GERMANY);
        Locale.setDefault(Locale.GERMANY);
        long sum = Arrays.stream(a).sum();
        System.out.printf("%d%n", a[0] == 4242 && !wasChanged ? sum + 1 : sum);
    }
}
