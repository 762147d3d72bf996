#include "board.h"

int main(void) {
    int rounds = 0;
    for (read_board(); remove_large_groups(); settle())
        rounds++;
    printf("%d\n", rounds);
}
