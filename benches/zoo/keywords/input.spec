# For each word, whether it is a keyword.
n: int(1, 20)
repeat n {
  word(1..12, "a-z")
}
