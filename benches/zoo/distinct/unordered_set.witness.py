print(200000)
print(*((i % 20000 + 1) * 20753 for i in range(200000)))
