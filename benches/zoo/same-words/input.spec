# Whether two words are the same.
n: int(1, 1e5)
word(n, "a-z")
word(n, "a-z")
