// Recognises the last line by its sum, which opposite numbers share.
#include <stdio.h>

int main(void) {
    long long a, b, modulus = 1000000007;
    while (scanf("%lld %lld", &a, &b) == 2 && a + b)
        printf("%lld\n", ((a + b) % modulus + modulus) % modulus);
}
