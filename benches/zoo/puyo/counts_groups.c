// Adds one for each group instead of each round.
#include "board.h"

int main(void) {
    int rounds = 0, groups;
    for (read_board(); (groups = remove_large_groups()); settle())
        rounds += groups;
    printf("%d\n", rounds);
}
