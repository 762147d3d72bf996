# a + b modulo 1,000,000,007 for each line before "0 0".
repeat 1..1e4 {
  a: int(-1e9, 1e9)  b: int(-1e9, 1e9)
  require a != 0 or b != 0
}
"0"  "0"
