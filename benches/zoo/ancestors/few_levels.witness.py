n = 2**17 + 1
print(n, 1)
print(*range(1, n))
print(1, n)
