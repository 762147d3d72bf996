// Assumes that the graph is connected, and looks only at the component of vertex 1.
#include "sides.h"

static int find(int v) {
    while (parent[v] != v)
        v = parent[v] = parent[parent[v]];
    return v;
}

int main(void) {
    read_graph();
    puts(reaches_odd_cycle(1) ? "NO" : "YES");
}
