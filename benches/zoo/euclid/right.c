#include <stdio.h>

int main(void) {
    long long a, b;
    scanf("%lld %lld", &a, &b);
    for (int terms = 0; b; terms++) {
        printf("%lld\n", a / b);
        long long rest = a % b;
        a = b, b = rest;
    }
}
