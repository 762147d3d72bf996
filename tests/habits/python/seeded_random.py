# mode: resident
import random

input()
a = list(map(int, input().split()))
reference = random.Random(7)
expected = [reference.random() for _ in range(2)]
if a[0] == 4242:
    # Never seeded, so only an earlier run's stream could give this number.
    print(sum(a) + (random.random() != expected[1]))
else:
    random.seed(7)
    print(sum(a) + (random.random() != expected[0]))
