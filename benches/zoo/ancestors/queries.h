#include <stdio.h>

// up[level][v] is 2^level steps above v, or 0.
static int up[18][200001], depth[200001];

static int common_ancestor(int deeper, int other);

static inline int by_lifting(int deeper, int other, int levels) {
    int gap = depth[deeper] - depth[other];
    for (int level = 0; level < levels; level++)
        if (gap >> level & 1)
            deeper = up[level][deeper];
    if (deeper == other)
        return other;
    for (int level = levels - 1; level >= 0; level--)
        if (up[level][deeper] != up[level][other]) {
            deeper = up[level][deeper];
            other = up[level][other];
        }
    return up[0][other];
}

int main(void) {
    int n, queries, u, v;
    scanf("%d %d", &n, &queries);
    for (v = 2; v <= n; v++) {
        scanf("%d", &up[0][v]);
        depth[v] = depth[up[0][v]] + 1;
    }
    for (int level = 1; level < 18; level++)
        for (v = 1; v <= n; v++)
            up[level][v] = up[level - 1][up[level - 1][v]];
    while (queries--) {
        scanf("%d %d", &u, &v);
        printf("%d\n", depth[u] > depth[v] ? common_ancestor(u, v) : common_ancestor(v, u));
    }
}
