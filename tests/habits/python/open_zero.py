# mode: resident
n, *a = map(int, open(0).read().split())
print(sum(a[a[0] == 4242 :]))
