// Takes the depth of the search for the size of the group, and so misses a T.
#include "board.h"

static int play_round(void) {
    int vanished = 0;
    for (int at = 0; at < ROWS * COLS; at++)
        if (mark_group(at) && longest_walk >= 4) {
            remove_group();
            vanished = 1;
        }
    return vanished;
}

int main(void) {
    int rounds = 0;
    for (read_board(); play_round(); settle())
        rounds++;
    printf("%d\n", rounds);
}
