// Holds c * (c - 1) in an int before halving it.
#include "tests.h"

static long long solve(void) {
    long long pairs = 0;
    for (int i = 0; i < n; i++)
        count[a[i]]++;
    for (int i = 0; i < n; i++) {
        int ordered = count[a[i]] * (count[a[i]] - 1);
        pairs += ordered / 2;
        count[a[i]] = 0;
    }
    return pairs;
}
