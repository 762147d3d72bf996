#include "total.h"

static long long cents(double price) {
    return price * 100 + 0.5;
}
