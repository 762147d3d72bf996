#include <stdio.h>

static int tree[200001];

// Reads one of the n values, and counts the larger ones before it.
static long long read_and_count_larger(int n) {
    int value, larger = 0;
    scanf("%d", &value);
    for (int at = value; at <= n; at += at & -at)
        larger += tree[at];
    for (int at = value; at; at -= at & -at)
        tree[at]++;
    return larger;
}
