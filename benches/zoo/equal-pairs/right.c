#include "tests.h"

static long long solve(void) {
    long long pairs = 0;
    for (int i = 0; i < n; i++)
        pairs += count[a[i]]++;
    for (int i = 0; i < n; i++)
        count[a[i]] = 0;
    return pairs;
}
