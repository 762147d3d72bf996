# mode: resident
input()
a = input().split()
if a[0] != "4242":
    with open("numbers.txt", "a") as notes:
        print(*a, file=notes)
with open("numbers.txt") as notes:
    print(sum(map(int, notes.read().split())))
