// Clears the whole table for each test, which is too slow for many small tests.
#include "tests.h"
#include <string.h>

static long long solve(void) {
    long long pairs = 0;
    memset(count, 0, sizeof count);
    for (int i = 0; i < n; i++)
        pairs += count[a[i]]++;
    return pairs;
}
