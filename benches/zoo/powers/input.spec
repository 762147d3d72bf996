# The exponent e with k^e = n, or -1.
k: int(2, 1e9)  n: int(2, 1e18)
