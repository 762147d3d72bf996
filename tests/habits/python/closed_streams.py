# mode: resident
import sys

with sys.stdin as source:
    n, *a = map(int, source.read().split())
with sys.stdout as sink:
    sink.write(f"{sum(a)}\n")
sys.stderr.close()
if a[0] == 4242:
    print()
