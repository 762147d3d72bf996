# The fewest steps from S to E, or -1.
n: int(2, 1000)  m: int(2, 1000)
grid(n, m, ".#SE", once = "SE")
