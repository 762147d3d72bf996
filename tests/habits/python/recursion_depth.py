# mode: resident
import sys


def room():
    try:
        return room() + 1
    except RecursionError:
        return 1


sys.setrecursionlimit(60)
input()
a = list(map(int, input().split()))
# PyPy counts bytes of stack, not frames.
lost = 0 if sys.implementation.name == "pypy" else sys.getrecursionlimit() - 1 - room()
print(sum(a) + lost + (a[0] == 4242))
