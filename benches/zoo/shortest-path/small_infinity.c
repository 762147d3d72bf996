// Infinity is the customary one for ints, which two edges can pass.
#include "graph.h"

int main(void) {
    read_graph();
    printf("%lld\n", dijkstra(0x3f3f3f3f));
}
