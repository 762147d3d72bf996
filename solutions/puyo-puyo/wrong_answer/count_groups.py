"""Puyo Puyo with a deliberate mistake: it counts groups instead of rounds.

It passes the sample, in which no two groups vanish at the same moment.
"""

from collections import deque

ROWS = 12
COLUMNS = 6
EMPTY = "."
GROUP = 4

Board = list[list[str]]
Cell = tuple[int, int]


def take_group(unseen: Board, row: int, column: int) -> list[Cell]:
    """Empty the cell in `unseen`, and all that is joined to it, and return those cells."""
    colour = unseen[row][column]
    unseen[row][column] = EMPTY
    group = []
    queue = deque([(row, column)])
    while queue:
        row, column = queue.popleft()
        group.append((row, column))
        for r, c in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
            if 0 <= r < ROWS and 0 <= c < COLUMNS and unseen[r][c] == colour:
                unseen[r][c] = EMPTY
                queue.append((r, c))
    return group


def clear_groups(board: Board) -> int:
    """Empty every group that is large enough, and return how many there were."""
    unseen = [row[:] for row in board]
    cleared = 0
    for row in range(ROWS):
        for column in range(COLUMNS):
            if unseen[row][column] == EMPTY:
                continue
            group = take_group(unseen, row, column)
            if len(group) >= GROUP:
                for r, c in group:
                    board[r][c] = EMPTY
                cleared += 1
    return cleared


def fall(board: Board) -> None:
    """Rewrite each column as its empty cells followed by its filled ones."""
    for column in range(COLUMNS):
        filled = [row[column] for row in board if row[column] != EMPTY]
        cells = [EMPTY] * (ROWS - len(filled)) + filled
        for row, cell in enumerate(cells):
            board[row][column] = cell


def main() -> None:
    board = [list(input().strip()) for _ in range(ROWS)]
    rounds = 0
    while groups := clear_groups(board):
        fall(board)
        rounds += groups
    print(rounds)


if __name__ == "__main__":
    main()
