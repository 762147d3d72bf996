print(92683)
print(*range(1, 92684))
