# How often "cocoanuts" occurs.
word(1..200, "a-z")
