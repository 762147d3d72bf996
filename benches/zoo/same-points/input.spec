# How many pairs of points are the same.
n: int(2, 30)
repeat n {
  int(0, 1e9) int(0, 1e9)
}
