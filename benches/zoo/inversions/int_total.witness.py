n = 65_537
print(n)
print(*range(n, 0, -1))
