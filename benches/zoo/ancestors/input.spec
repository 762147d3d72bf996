# The lowest common ancestor of each pair of vertices.
n: int(2, 2e5)  q: int(1, 2e5)
parents(n)
repeat q {
  int(1, n)  int(1, n)
}
