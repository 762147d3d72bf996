# mode: resident
import os
import sys

input()
a = list(map(int, input().split()))
try:
    if a[0] == 4242:
        # A buffer of its own, in case Python is told not to buffer.
        sys.stdout = open(1, "w")
    print(sum(a), flush=a[0] != 4242)
    os._exit(0)
finally:
    print("unreachable", flush=True)
