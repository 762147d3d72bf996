# Groups of k or more vanish together and the rest falls. The final board.
n: int(1, 100)  k: int(1, 10 * n)
grid(n, 10, "0-9", fall = "0")
