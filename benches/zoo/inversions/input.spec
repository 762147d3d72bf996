# The number of inversions of a permutation.
n: int(1, 2e5)
perm(n)
