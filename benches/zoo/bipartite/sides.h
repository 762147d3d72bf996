#include <stdio.h>

// Disjoint sets in which v and v + n stand for the two colours of vertex v.
static int n, parent[200001];

static int find(int v);

static void join(int u, int v) {
    u = find(u);
    v = find(v);
    parent[u] = v;
}

static void read_graph(void) {
    int m, u, v;
    scanf("%d %d", &n, &m);
    for (v = 1; v <= 2 * n; v++)
        parent[v] = v;
    while (m--) {
        scanf("%d %d", &u, &v);
        join(u, v + n);
        join(u + n, v);
    }
}

static int reaches_odd_cycle(int v) {
    return find(v) == find(v + n);
}

static inline int has_odd_cycle(void) {
    for (int v = 1; v <= n; v++)
        if (reaches_odd_cycle(v))
            return 1;
    return 0;
}
