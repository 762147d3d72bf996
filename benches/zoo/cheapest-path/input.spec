# The least sum on a path from the top left to the bottom right, moving right or down.
n: int(1, 500)  m: int(1, 500)
matrix(n, m, 0, 1e9)
