# "1 i x" sets a value; "2 l r" asks for the sum of a range.
n: int(1, 2e5)  q: int(1, 2e5)
ints(n, -1e9, 1e9)
repeat q {
  either {
    "1"  int(1, n)  int(-1e9, 1e9)
    "2"  l: int(1, n)  int(l, n)
  }
}
