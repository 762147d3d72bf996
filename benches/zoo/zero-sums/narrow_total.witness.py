print(92682, 0)
print(*[0] * 92682)
