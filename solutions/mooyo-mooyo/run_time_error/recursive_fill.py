"""Mooyo Mooyo with a deliberate mistake: the fill recurses under Python's default limit.

Random boards have only small groups, so it passes them. On 100 rows of one colour the fill goes
1000 calls deep and dies of RecursionError.
"""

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
    """Rewrite each column as its empty cells followed by its filled ones."""
    for column in range(COLUMNS):
        filled = [row[column] for row in board if row[column] != EMPTY]
        cells = [EMPTY] * (len(board) - len(filled)) + filled
        for row, cell in enumerate(cells):
            board[row][column] = cell


def main() -> None:
    n, k = map(int, input().split())
    board = [list(input().strip()) for _ in range(n)]
    while clear_groups(board, k):
        fall(board)
    for row in board:
        print("".join(row))


if __name__ == "__main__":
    main()
