// Walks up one step at a time, which is quadratic on a deep tree.
#include "queries.h"

static int common_ancestor(int deeper, int other) {
    while (depth[deeper] > depth[other])
        deeper = up[0][deeper];
    while (deeper != other) {
        deeper = up[0][deeper];
        other = up[0][other];
    }
    return other;
}
