// Assumes that the longest path passes through the root.
#include "tree.h"

int main(void) {
    read_and_measure();
    printf("%d\n", deepest[1] + second[1]);
}
