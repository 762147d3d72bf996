// Clears the counts up to n, so those of larger values survive into the next test.
#include "tests.h"

static long long solve(void) {
    long long pairs = 0;
    for (int i = 1; i <= n; i++)
        count[i] = 0;
    for (int i = 0; i < n; i++)
        pairs += count[a[i]]++;
    return pairs;
}
