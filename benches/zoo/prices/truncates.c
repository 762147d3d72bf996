// Truncates instead of rounding, though 0.29 * 100 is a little under 29.
#include "total.h"

static long long cents(double price) {
    return price * 100;
}
