// Tries odd divisors below the root but not the root itself, so the square of a prime passes.
#include <stdio.h>

int main(void) {
    long long n;
    scanf("%lld", &n);
    int prime = n == 2 || n % 2;
    for (long long divisor = 3; prime && divisor * divisor < n; divisor += 2)
        prime = n % divisor != 0;
    puts(prime ? "YES" : "NO");
}
