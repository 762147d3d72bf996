#include <stdio.h>
#include <string.h>

static int n, k, size;
static char board[100][11], seen[100][10], *group[1000];

static void fill(int row, int col, char colour) {
    if (row < 0 || row >= n || col < 0 || col >= 10 || seen[row][col] || board[row][col] != colour)
        return;
    seen[row][col] = 1;
    group[size++] = &board[row][col];
    fill(row + 1, col, colour);
    fill(row - 1, col, colour);
    fill(row, col + 1, colour);
    fill(row, col - 1, colour);
}

static int remove_groups(void) {
    int vanished = 0;
    memset(seen, 0, sizeof seen);
    for (int row = 0; row < n; row++)
        for (int col = 0; col < 10; col++) {
            size = 0;
            if (board[row][col] != '0')
                fill(row, col, board[row][col]);
            if (size < k)
                continue;
            vanished = 1;
            while (size)
                *group[--size] = '0';
        }
    return vanished;
}

static void settle(void) {
    for (int col = 0; col < 10; col++)
        for (int row = n - 1, lowest = n - 1; row >= 0; row--) {
            char colour = board[row][col];
            board[row][col] = '0';
            if (colour != '0')
                board[lowest--][col] = colour;
        }
}

int main(void) {
    scanf("%d %d", &n, &k);
    for (int row = 0; row < n; row++)
        scanf("%s", board[row]);
    while (remove_groups())
        settle();
    for (int row = 0; row < n; row++)
        puts(board[row]);
}
