import random

random.seed(1)
n = 70000
edges = [(v, v + 10, random.randint(1, 10**9)) for v in range(1, n - 9)]
for v in range(1, n):
    if v % 10:
        edges += [(v, v + 1, 1), (v + 1, v, 1)]
random.shuffle(edges)
print(n, len(edges))
for edge in edges:
    print(*edge)
