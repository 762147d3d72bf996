import java.io.*;
import java.util.*;

class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        in.readLine();
        StringTokenizer words = new StringTokenizer(in.readLine());
        long total = 0;
        while (words.hasMoreTokens()) total += Long.parseLong(words.nextToken());
        System.out.println(total);
    }
}
