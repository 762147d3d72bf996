#include <stdio.h>
#include <string.h>

enum { ROWS = 12, COLS = 6 };
static char board[ROWS][COLS + 1], in_group[ROWS][COLS];
static int longest_walk;

static void read_board(void) {
    for (int row = 0; row < ROWS; row++)
        scanf("%s", board[row]);
}

static int fill(int row, int col, char colour, int depth) {
    if (row < 0 || row >= ROWS || col < 0 || col >= COLS)
        return 0;
    if (in_group[row][col] || board[row][col] != colour)
        return 0;
    in_group[row][col] = 1;
    if (depth > longest_walk)
        longest_walk = depth;
    int size = 1;
    for (int side = 0; side < 4; side++)
        size += fill(row + (side == 0) - (side == 1), col + (side == 2) - (side == 3), colour,
                     depth + 1);
    return size;
}

// Marks the group of a cell, and gives its size.
static int mark_group(int at) {
    char colour = board[at / COLS][at % COLS];
    memset(in_group, 0, sizeof in_group);
    longest_walk = 0;
    return colour == '.' ? 0 : fill(at / COLS, at % COLS, colour, 1);
}

static void remove_group(void) {
    for (int row = 0; row < ROWS; row++)
        for (int col = 0; col < COLS; col++)
            if (in_group[row][col])
                board[row][col] = '.';
}

static inline int remove_large_groups(void) {
    int groups = 0;
    for (int at = 0; at < ROWS * COLS; at++)
        if (mark_group(at) >= 4) {
            remove_group();
            groups++;
        }
    return groups;
}

static int fall_one_row(void) {
    int moved = 0;
    for (int row = ROWS - 1; row > 0; row--)
        for (int col = 0; col < COLS; col++)
            if (board[row][col] == '.' && board[row - 1][col] != '.') {
                board[row][col] = board[row - 1][col];
                board[row - 1][col] = '.';
                moved = 1;
            }
    return moved;
}

static inline void settle(void) {
    while (fall_one_row()) {
    }
}
