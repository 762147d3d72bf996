#include "tree.h"

int main(void) {
    int best = 0;
    read_and_measure();
    for (int v = 1; v <= n; v++)
        if (deepest[v] + second[v] > best)
            best = deepest[v] + second[v];
    printf("%d\n", best);
}
