#include <stdio.h>

const long long MODULUS = 1234567891;

int main(void) {
    int n, records = 0;
    long long sum = 0, highest = 0, x;
    scanf("%d", &n);
    while (n--) {
        scanf("%lld", &x);
        sum += x;
        if (sum >= MODULUS)
            sum -= MODULUS;
        if (sum > highest)
            highest = sum, records++;
    }
    printf("%lld %d\n", sum, records);
}
