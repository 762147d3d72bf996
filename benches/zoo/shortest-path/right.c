#include "graph.h"

int main(void) {
    read_graph();
    printf("%lld\n", dijkstra(1e18));
}
