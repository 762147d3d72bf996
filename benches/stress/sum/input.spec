n: int(1, 10)
ints(n, -1e9, 1e9)
