#include <stdio.h>

int main(void) {
    int n, pairs = 0;
    long long x[30], y[30];
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%lld %lld", &x[i], &y[i]);
        for (int j = 0; j < i; j++)
            pairs += x[i] == x[j] && y[i] == y[j];
    }
    printf("%d\n", pairs);
}
