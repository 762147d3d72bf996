// The search excludes its upper bound, which is the answer for the largest input.
#include "search.h"

int main(void) {
    printf("%lld\n", root_below(1000000000));
}
