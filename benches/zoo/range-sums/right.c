#include "fenwick.h"

static void set(int at, int value) {
    add(at, value - a[at]);
    a[at] = value;
}
