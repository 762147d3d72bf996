// The running sum is an int.
#include <stdio.h>

int main(void) {
    int n, sum = 0;
    long long value, best = -1000000000;
    scanf("%d", &n);
    while (n--) {
        scanf("%lld", &value);
        sum = (sum > 0 ? sum : 0) + value;
        if (sum > best)
            best = sum;
    }
    printf("%lld\n", best);
}
