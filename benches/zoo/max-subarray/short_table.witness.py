n = 200_000
print(n)
print(*[0] * n)
