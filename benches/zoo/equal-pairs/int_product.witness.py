n = 46_342
print(1)
print(n)
print(*[1] * n)
