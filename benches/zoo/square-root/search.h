#include <stdio.h>

// Reads a number and finds its root, which must be less than `high`.
static long long root_below(long long high) {
    long long n, low = 0;
    scanf("%lld", &n);
    while (high - low > 1) {
        long long middle = (low + high) / 2;
        if (middle * middle <= n)
            low = middle;
        else
            high = middle;
    }
    return low;
}
