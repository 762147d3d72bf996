tests = 17_000
print(tests)
print("1\n1\n" * tests, end="")
