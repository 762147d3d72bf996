# A rolling checksum, and how often it was the highest so far.
n: int(1, 50)
ints(n, 1, 1e9)
