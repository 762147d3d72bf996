// Lifts with 17 levels: enough for 100,000 vertices, but not for 200,000.
#include "queries.h"

static int common_ancestor(int deeper, int other) {
    return by_lifting(deeper, other, 17);
}
