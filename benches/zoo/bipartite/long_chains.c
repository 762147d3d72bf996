// Disjoint sets with neither path compression nor union by size.
#include "sides.h"

static int find(int v) {
    while (parent[v] != v)
        v = parent[v];
    return v;
}

int main(void) {
    read_graph();
    puts(has_odd_cycle() ? "NO" : "YES");
}
