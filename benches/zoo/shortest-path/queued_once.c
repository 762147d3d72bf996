// Queues each vertex only once, so a later improvement does not move it forward.
#include "graph.h"

static char queued[100001];

int main(void) {
    read_graph();
    queued[1] = 1;
    push((Entry){0, 1});
    while (heap_size) {
        int from = pop().vertex;
        for (int edge = first[from]; edge; edge = next[edge]) {
            int to = target[edge];
            long long length = distance[from] + weight[edge];
            if (!queued[to] || length < distance[to])
                distance[to] = length;
            if (!queued[to])
                push((Entry){length, to});
            queued[to] = 1;
        }
    }
    printf("%lld\n", queued[n] ? distance[n] : -1);
}
