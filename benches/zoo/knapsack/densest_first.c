// A wrong greedy: takes items in order of value per weight.
#include "items.h"
#include <stdlib.h>

static int by_density(const void *left, const void *right) {
    const Item *a = left, *b = right;
    long long order = b->value * a->weight - a->value * b->weight;
    return order ? (order > 0) - (order < 0) : b->weight - a->weight;
}

int main(void) {
    long long total = 0;
    read_items();
    qsort(items, n, sizeof *items, by_density);
    for (int i = 0; i < n; i++)
        if (items[i].weight <= capacity) {
            capacity -= items[i].weight;
            total += items[i].value;
        }
    printf("%lld\n", total);
}
