# The most meetings that fit in one room. One may start at the moment another ends.
n: int(1, 2e5)
repeat n {
  start: int(0, 1e9 - 1)  int(start + 1, 1e9)
}
