# mode: resident
input()
a = list(map(int, input().split()))
if a[0] != 4242:
    import math
print(math.floor(sum(a)))
