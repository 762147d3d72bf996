#include "kmp.h"

static int advance(int matched, char letter) {
    while (matched && pattern[matched] != letter)
        matched = border[matched];
    return matched + (pattern[matched] == letter);
}
