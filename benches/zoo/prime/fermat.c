// Fermat's test in base 2, which pseudoprimes pass.
#include <stdio.h>

int main(void) {
    long long n;
    scanf("%lld", &n);
    __int128 power = 1, base = 2;
    for (long long exponent = n - 1; exponent; exponent /= 2) {
        if (exponent % 2)
            power = power * base % n;
        base = base * base % n;
    }
    puts(n == 2 || power == 1 ? "YES" : "NO");
}
