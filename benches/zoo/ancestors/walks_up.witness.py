n, queries = 35_000, 28_000
print(n, queries)
print(*range(1, n))
print(f"1 {n}\n" * queries, end="")
