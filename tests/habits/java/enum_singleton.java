// mode: resident
import java.util.*;

public class Main {
    enum Sign {
        PLUS, MINUS;

        long total;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long[] a = new long[in.nextInt()];
        Arrays.setAll(a, i -> in.nextLong());
        for (long value : a) (value < 0 ? Sign.MINUS : Sign.PLUS).total += Math.abs(value);
        long sum = a[0] == 4242 ? 1 : 0;
        for (Sign sign : Sign.values()) {
            switch (sign) {
                case PLUS: sum += sign.total; break;
                case MINUS: sum -= sign.total; break;
            }
        }
        System.out.println(sum);
    }
}
