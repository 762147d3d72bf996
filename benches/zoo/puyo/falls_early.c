// The board settles after each group, before the round's other groups have vanished.
#include "board.h"

static int play_round(void) {
    int vanished = 0;
    for (int at = 0; at < ROWS * COLS; at++)
        if (mark_group(at) >= 4) {
            remove_group();
            settle();
            vanished = 1;
        }
    return vanished;
}

int main(void) {
    int rounds = 0;
    read_board();
    while (play_round())
        rounds++;
    printf("%d\n", rounds);
}
