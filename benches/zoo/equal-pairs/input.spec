# For each test, the number of pairs of equal values.
t: int(1, 1e5)
repeat t {
  n: int(1, 2e5)
  ints(n, 1, 1e6)
}
sum n <= 2e5
