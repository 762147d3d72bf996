# Every item, option and operator of the language.
t: int(1, 2)
repeat t {
  n: int(3, 1e1)  m: int(n - 1, min(n * (n - 1) / 2, max(12, n)))
  require n % 2 == 1 or not (m > n and m != 9)
  real(-1, 1, digits = 3)  word(1..4, "a-z-")  choice("YES", "NO")  "text"
  a: ints(n, -10^18, 200_000, sorted, distinct)
  reals(2, 0, 1.5)  word(3, "A-F", sorted, distinct)
  each(2..3, word(1..2, "xy"), int(0, 2^70))
  perm(n)
  perm(n, base = 0)
  parents(n)
  parents(n, base = 0)
  grid(2, n, ".#", fall = ".")
  grid(2, 3, ".#", once = "SE")
  matrix(2, 2, 0, 9)
  matrix(1, 2, 0, 1, digits = 2)
  tree(n, base = 0, weight = int(1, 9), ordered)
  graph(n, m, connected, ordered)
  graph(n, 2, directed, acyclic, base = 0, weight = int(-5, 5))
  graph(n, 3, multi, loops)
  repeat i: 2 {
    either {
      "1"  int(i, n + i)
      "2"  l: int(1, n)  r: int(1, n)
      require 1 <= l < r + 1
    }
  }
}
repeat 0..2 {
  int(1, 9)  int(1, 9)
}
"0"  "0"
repeat 1..2 {
  word(2, "01")
}
sum n <= 15
