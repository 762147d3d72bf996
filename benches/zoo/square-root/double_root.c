// Trusts the root of a double, which rounds up just below a large square.
#include <math.h>
#include <stdio.h>

int main(void) {
    long long n;
    scanf("%lld", &n);
    printf("%lld\n", (long long)sqrt(n));
}
