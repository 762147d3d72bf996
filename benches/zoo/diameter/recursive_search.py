# A recursive search, which passes Python's recursion limit on a deep tree.
import sys

n, *ends = map(int, sys.stdin.read().split())
neighbours: list[list[int]] = [[] for _ in range(n + 1)]
for u, v in zip(ends[::2], ends[1::2]):
    neighbours[u].append(v)
    neighbours[v].append(u)


def farthest(vertex: int, parent: int, depth: int) -> tuple[int, int]:
    best = (depth, vertex)
    for child in neighbours[vertex]:
        if child != parent:
            best = max(best, farthest(child, vertex, depth + 1))
    return best


print(farthest(farthest(1, 0, 0)[1], 0, 0)[0])
