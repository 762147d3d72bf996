# How many subarrays have the sum k.
n: int(1, 2e5)  k: int(-1e14, 1e14)
ints(n, -1e9, 1e9)
