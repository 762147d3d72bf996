# Whether two colours are enough for a graph.
n: int(1, 1e5)  m: int(0, min(2e5, n * (n - 1) / 2))
graph(n, m)
