# The continued fraction of a / b.
int(1, 1e18) int(1, 1e18)
