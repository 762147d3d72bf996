// The best sum starts at zero, which is wrong when every value is negative.
#include <stdio.h>

int main(void) {
    int n;
    long long value, sum = 0, best = 0;
    scanf("%d", &n);
    while (n--) {
        scanf("%lld", &value);
        sum = (sum > 0 ? sum : 0) + value;
        if (sum > best)
            best = sum;
    }
    printf("%lld\n", best);
}
