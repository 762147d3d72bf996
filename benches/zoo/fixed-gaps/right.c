#include <stdio.h>

int counts[400001];

int main(void) {
    int n, x;
    long long pairs = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &x);
        pairs += counts[x - i + n]++;
    }
    printf("%lld\n", pairs);
}
