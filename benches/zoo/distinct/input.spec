# How many different values there are.
n: int(1, 2e5)
ints(n, 1, 1e9)
