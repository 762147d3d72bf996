# The square root, rounded down.
int(0, 1e18)
