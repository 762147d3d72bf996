#include "words.h"

static int border[1000001];

// The length of the matched prefix after one more letter.
static int advance(int matched, char letter);

static int occurrences(void) {
    int found = 0;
    for (int i = 1; i < m; i++)
        border[i + 1] = advance(border[i], pattern[i]);
    for (int i = 0, matched = 0; i < n; i++) {
        matched = advance(matched, text[i]);
        if (matched == m) {
            found++;
            matched = border[m];
        }
    }
    return found;
}
