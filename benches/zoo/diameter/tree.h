#include <stdio.h>

// The two longest paths down from each vertex, through different children, with vertex 1 as root.
static int n, deepest[200001], second[200001];
static int degree[200001], neighbours_xor[200001];

static void read_and_measure(void) {
    scanf("%d", &n);
    for (int i = 1, u, v; i < n; i++) {
        scanf("%d %d", &u, &v);
        degree[u]++;
        degree[v]++;
        neighbours_xor[u] ^= v;
        neighbours_xor[v] ^= u;
    }
    for (int i = 2; i <= n; i++)
        for (int leaf = i; leaf != 1 && degree[leaf] == 1; leaf = neighbours_xor[leaf]) {
            int parent = neighbours_xor[leaf], depth = deepest[leaf] + 1;
            degree[leaf]--;
            degree[parent]--;
            neighbours_xor[parent] ^= leaf;
            if (depth > deepest[parent]) {
                second[parent] = deepest[parent];
                deepest[parent] = depth;
            } else if (depth > second[parent]) {
                second[parent] = depth;
            }
        }
}
