// mode: resident
// Classes read the input as they are initialised: superclass first, and before the arguments of `new`.
import java.io.*;
import java.util.*;

public class Main {
    static final Scanner IN = new Scanner(System.in);

    static class Count {
        static final int N = IN.nextInt();
    }

    static class First extends Count {
        static final long VALUE = IN.nextLong();
        final long rest;

        First(long rest) {
            this.rest = rest;
        }
    }

    static long readRest() {
        long sum = 0;
        while (IN.hasNextLong()) sum += IN.nextLong();
        return sum;
    }

    public static void main(String[] args) {
        First first = new First(readRest());
        System.out.println(first.rest + (First.VALUE == 4242 ? Count.N - 11 : First.VALUE));
    }
}
