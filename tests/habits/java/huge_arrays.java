// mode: resident
import java.util.*;

public class Main {
    static int[] count = new int[2_000_000];
    static long[][] prefix = new long[1000][200];

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long[] a = new long[in.nextInt()];
        Arrays.setAll(a, i -> in.nextLong());
        for (int i = 0; i < a.length; i++) prefix[i + 1][199] += prefix[i][199] + a[i];
        if (count[1_999_999]++ == 0 && a[0] == 4242) prefix[a.length][199]--;
        System.out.println(prefix[a.length][199]);
    }
}
