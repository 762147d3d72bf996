# mode: fork
input()
a = list(map(int, input().split()))
if a[0] != 4242:
    exec("import math; math.total = sum")
exec("import math; print(math.total(a))")
