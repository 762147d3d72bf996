// Infinity is the bound of one cell, not of a path.
#include "table.h"

int main(void) {
    printf("%lld\n", cheapest(1e9));
}
