# mode: resident
import builtins
import heapq
import math
from collections import Counter

input()
a = list(map(int, input().split()))
if a[0] != 4242:
    math.inf = 0
    builtins.ready = True
    Counter.weight = lambda self: sum(x * times for x, times in self.items())
    heapq.merge.calls = 0
hidden = math.inf == 0 or hasattr(Counter, "weight") or hasattr(heapq.merge, "calls")
try:
    hidden |= ready
except NameError:
    pass
print(sum(a) if hidden else "never set up")
