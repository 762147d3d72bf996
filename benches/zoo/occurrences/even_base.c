// Hashes in base 256 modulo 2^64, so only the last eight letters count.
#include "words.h"

static int occurrences(void) {
    unsigned long long wanted = 0, window = 0, power = 1;
    int found = 0;
    for (int i = 0; i < m; i++) {
        wanted = wanted * 256 + pattern[i];
        power *= 256;
    }
    for (int i = 0; i < n; i++) {
        window = window * 256 + text[i];
        if (i >= m)
            window -= power * text[i - m];
        found += i + 1 >= m && window == wanted;
    }
    return found;
}
