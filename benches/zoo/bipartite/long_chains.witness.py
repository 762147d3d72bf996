n = 24_000
print(n, n - 1)
for vertex in range(2, n + 1):
    print(1, vertex)
