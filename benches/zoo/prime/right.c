#include <stdio.h>

int main(void) {
    long long n, divisor = 2;
    scanf("%lld", &n);
    while (divisor * divisor <= n && n % divisor)
        divisor++;
    puts(divisor * divisor > n ? "YES" : "NO");
}
