# The distance from vertex 1 to vertex n, or -1.
n: int(2, 1e5)  m: int(1, 2e5)
graph(n, m, directed, multi, weight = int(1, 1e9))
