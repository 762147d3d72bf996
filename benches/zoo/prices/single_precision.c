// Keeps a price in a float, which has too few digits for the large ones.
#include "total.h"

static long long cents(double price) {
    float stored = price;
    return stored * 100.0 + 0.5;
}
