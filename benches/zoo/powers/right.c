#include <stdio.h>

int main(void) {
    long long k, n, power = 1;
    scanf("%lld %lld", &k, &n);
    int answer = -1;
    for (int e = 1; e < 64 && power <= n / k; e++) {
        power *= k;
        if (power == n)
            answer = e;
    }
    printf("%d\n", answer);
}
