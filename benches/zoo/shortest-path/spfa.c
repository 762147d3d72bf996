// Bellman-Ford with a queue, which is quick on random graphs and slow on grids.
#include "graph.h"

static int queue[100001];
static char queued[100001];

int main(void) {
    read_graph();
    for (int v = 2; v <= n; v++)
        distance[v] = 1e18;
    queue[0] = 1;
    for (int head = 0, tail = 1; head != tail; head = (head + 1) % (n + 1)) {
        int from = queue[head];
        queued[from] = 0;
        for (int edge = first[from]; edge; edge = next[edge]) {
            int to = target[edge];
            if (distance[from] + weight[edge] >= distance[to])
                continue;
            distance[to] = distance[from] + weight[edge];
            if (!queued[to]) {
                queued[queue[tail] = to] = 1;
                tail = (tail + 1) % (n + 1);
            }
        }
    }
    printf("%lld\n", distance[n] == 1e18 ? -1 : distance[n]);
}
