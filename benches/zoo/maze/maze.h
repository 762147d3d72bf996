#include <stdio.h>

static int rows, cols, start, end;
static char cells[1000001], seen[1000000];

static void read_maze(void) {
    scanf("%d %d", &rows, &cols);
    for (int row = 0; row < rows; row++)
        scanf("%s", cells + row * cols);
    for (int at = 0; at < rows * cols; at++) {
        if (cells[at] == 'S')
            start = at;
        if (cells[at] == 'E')
            end = at;
    }
}

// The open cell on one of the four sides, or -1.
static inline int neighbour(int at, int side) {
    int row = at / cols + (side == 0) - (side == 1);
    int col = at % cols + (side == 2) - (side == 3);
    if (row < 0 || row >= rows || col < 0 || col >= cols)
        return -1;
    return cells[row * cols + col] == '#' ? -1 : row * cols + col;
}
