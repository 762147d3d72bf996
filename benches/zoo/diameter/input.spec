# The number of edges on the longest path of a tree.
n: int(1, 2e5)
tree(n)
