"""Mooyo Mooyo by a recursive flood fill; cells sink step by step."""

import sys

COLUMNS = 10
EMPTY = "0"

Board = list[list[str]]
Cell = tuple[int, int]


def take_group(unseen: Board, row: int, column: int, group: list[Cell]) -> None:
    """Move the cell, and all that is joined to it, from `unseen` to `group`."""
    colour = unseen[row][column]
    unseen[row][column] = EMPTY
    group.append((row, column))
    for r, c in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
        if 0 <= r < len(unseen) and 0 <= c < COLUMNS and unseen[r][c] == colour:
            take_group(unseen, r, c, group)


def clear_groups(board: Board, k: int) -> bool:
    """Empty every group of `k` cells or more, and tell whether there was one."""
    unseen = [row[:] for row in board]
    cleared = False
    for row in range(len(board)):
        for column in range(COLUMNS):
            if unseen[row][column] == EMPTY:
                continue
            group: list[Cell] = []
            take_group(unseen, row, column, group)
            if len(group) >= k:
                for r, c in group:
                    board[r][c] = EMPTY
                cleared = True
    return cleared


def fall(board: Board) -> None:
    """Let cells sink one row at a time until none can."""
    moved = True
    while moved:
        moved = False
        for row in range(len(board) - 1, 0, -1):
            lower, upper = board[row], board[row - 1]
            for column in range(COLUMNS):
                if lower[column] == EMPTY and upper[column] != EMPTY:
                    lower[column], upper[column] = upper[column], EMPTY
                    moved = True


def main() -> None:
    n, k = map(int, input().split())
    board = [list(input().strip()) for _ in range(n)]
    # The fill can go one call deeper for every cell of the board.
    sys.setrecursionlimit(sys.getrecursionlimit() + n * COLUMNS)
    while clear_groups(board, k):
        fall(board)
    for row in board:
        print("".join(row))


if __name__ == "__main__":
    main()
