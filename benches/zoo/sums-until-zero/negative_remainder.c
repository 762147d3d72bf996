// Adds the modulus once, which leaves a very negative sum negative.
#include <stdio.h>

int main(void) {
    long long a, b, modulus = 1000000007;
    while (scanf("%lld %lld", &a, &b) == 2 && (a || b))
        printf("%lld\n", (a + b + modulus) % modulus);
}
