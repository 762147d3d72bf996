// Falls back once on a mismatch: `if` in place of `while`.
#include "kmp.h"

static int advance(int matched, char letter) {
    if (matched && pattern[matched] != letter)
        matched = border[matched];
    return matched + (pattern[matched] == letter);
}
