# How many pairs of places differ by as much as their values do.
n: int(1, 2e5)
ints(n, 1, n)
