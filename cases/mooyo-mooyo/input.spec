# 0 is an empty cell, and the board is settled.
n: int(1, 100)  k: int(1, 10 * n)
grid(n, 10, "0-9", fall = "0")
