#include "queries.h"

static long long tree[200001];

static void add(int at, long long change) {
    for (; at <= n; at += at & -at)
        tree[at] += change;
}

static long long prefix(int end) {
    long long total = 0;
    for (; end; end -= end & -end)
        total += tree[end];
    return total;
}

static void build(void) {
    for (int i = 1; i <= n; i++)
        add(i, a[i]);
}

static long long sum(int left, int right) {
    return prefix(right) - prefix(left - 1);
}
