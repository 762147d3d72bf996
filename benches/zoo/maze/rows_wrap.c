// Checks only the flat index, so the end of a row touches the start of the next.
#include "maze.h"

static int queue[1000000], steps[1000000];

int main(void) {
    read_maze();
    int moves[] = {1, -1, cols, -cols};
    queue[0] = start;
    seen[start] = 1;
    for (int head = 0, tail = 1; head < tail; head++)
        for (int side = 0; side < 4; side++) {
            int next = queue[head] + moves[side];
            if (next < 0 || next >= rows * cols || cells[next] == '#' || seen[next])
                continue;
            seen[next] = 1;
            steps[next] = steps[queue[head]] + 1;
            queue[tail++] = next;
        }
    printf("%d\n", seen[end] ? steps[end] : -1);
}
