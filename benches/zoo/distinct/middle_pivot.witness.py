a = list(range(1, 200001))
for i in range(2, len(a)):
    a[i], a[i // 2] = a[i // 2], a[i]
print(len(a))
print(*a)
