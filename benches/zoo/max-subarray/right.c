#include <stdio.h>

int main(void) {
    int n;
    long long value, sum = 0, best = -1000000000;
    scanf("%d", &n);
    while (n--) {
        scanf("%lld", &value);
        sum = (sum > 0 ? sum : 0) + value;
        if (sum > best)
            best = sum;
    }
    printf("%lld\n", best);
}
