#include "queries.h"

static int common_ancestor(int deeper, int other) {
    return by_lifting(deeper, other, 18);
}
