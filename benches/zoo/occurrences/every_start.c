// Compares from every start, which is quadratic on repetitive words.
#include "words.h"

static int occurrences(void) {
    int found = 0;
    for (int start = 0; start + m <= n; start++) {
        int matched = 0;
        while (matched < m && text[start + matched] == pattern[matched])
            matched++;
        found += matched == m;
    }
    return found;
}
