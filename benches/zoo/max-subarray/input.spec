# The largest sum of a non-empty subarray.
n: int(1, 2e5)
ints(n, -1e9, 1e9)
