# The total of some prices, in cents.
n: int(1, 1e5)
reals(n, 0, 1e6, digits = 2)
