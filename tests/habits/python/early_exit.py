# mode: resident
input()
a = list(map(int, input().split()))
print(sum(a))
exit(a[0] == 4242)
print("unreachable")
