# A recursive flood fill, which passes Python's recursion limit on a board of one colour.
n, k = map(int, input().split())
board = [list(input()) for _ in range(n)]
seen: set[tuple[int, int]] = set()


def fill(row: int, col: int, group: list[tuple[int, int]]) -> None:
    seen.add((row, col))
    group.append((row, col))
    for r, c in (row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1):
        if 0 <= r < n and 0 <= c < 10 and (r, c) not in seen and board[r][c] == board[row][col]:
            fill(r, c, group)


while True:
    seen.clear()
    vanishing: list[tuple[int, int]] = []
    for row in range(n):
        for col in range(10):
            if board[row][col] != "0" and (row, col) not in seen:
                group: list[tuple[int, int]] = []
                fill(row, col, group)
                if len(group) >= k:
                    vanishing += group
    if not vanishing:
        break
    for row, col in vanishing:
        board[row][col] = "0"
    columns = ["".join(column).replace("0", "").rjust(n, "0") for column in zip(*board)]
    board = [list(cells) for cells in zip(*columns)]
for cells in board:
    print("".join(cells))
