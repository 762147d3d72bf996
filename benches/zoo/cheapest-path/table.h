#include <stdio.h>

static long long cost[501][501];

// Reads the matrix and solves it, with `infinity` as the cost of the cells outside.
static long long cheapest(long long infinity) {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int row = 1; row <= n; row++)
        for (int col = 1; col <= m; col++) {
            scanf("%lld", &cost[row][col]);
            long long above = row > 1 ? cost[row - 1][col] : infinity;
            long long left = col > 1 ? cost[row][col - 1] : infinity;
            if (row > 1 || col > 1)
                cost[row][col] += above < left ? above : left;
        }
    return cost[n][m];
}
