print("a" * 140_000)
print("a" * 70_000)
