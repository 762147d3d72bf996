# The most value that fits, from items given as weight and value.
n: int(1, 100)  capacity: int(1, 1e5)
repeat n {
  int(1, capacity)  int(1, 1e9)
}
