n = 1000
print(n)
for vertex in range(1, n):
    print(vertex, vertex + 1)
