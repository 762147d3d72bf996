// A recursive segment tree with 2n nodes instead of 4n.
#include "queries.h"
#include <vector>

static std::vector<long long> tree;

static void update(int node, int low, int high, int at, int value) {
    if (low == high) {
        tree.at(node) = value;
        return;
    }
    int middle = (low + high) / 2;
    if (at <= middle)
        update(2 * node, low, middle, at, value);
    else
        update(2 * node + 1, middle + 1, high, at, value);
    tree.at(node) = tree.at(2 * node) + tree.at(2 * node + 1);
}

static long long query(int node, int low, int high, int left, int right) {
    if (right < low || high < left)
        return 0;
    if (left <= low && high <= right)
        return tree.at(node);
    int middle = (low + high) / 2;
    return query(2 * node, low, middle, left, right) +
           query(2 * node + 1, middle + 1, high, left, right);
}

static void build() {
    tree.resize(2 * n);
    for (int i = 1; i <= n; i++)
        set(i, a[i]);
}

static void set(int at, int value) {
    update(1, 1, n, at, value);
}

static long long sum(int left, int right) {
    return query(1, 1, n, left, right);
}
