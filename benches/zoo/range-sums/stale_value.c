// Updates the tree but not the array, so a second update of one place adds the wrong change.
#include "fenwick.h"

static void set(int at, int value) {
    add(at, value - a[at]);
}
