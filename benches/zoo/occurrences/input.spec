# How often the second word occurs in the first, overlaps included.
word(1..1e6, "a-z")
word(1..1e6, "a-z")
