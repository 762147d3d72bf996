// Cells fall by one row in a round, not all the way.
#include "board.h"

int main(void) {
    int rounds = 0;
    for (read_board(); remove_large_groups(); fall_one_row())
        rounds++;
    printf("%d\n", rounds);
}
