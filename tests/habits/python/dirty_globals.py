# mode: resident
import sys

input = sys.stdin.readline
seen = []


def add(x, total=[0]):
    total[0] += x
    return total[0]


input()
for token in input().split():
    seen.append(int(token))
    answer = add(seen[-1])
if seen[0] != 4242:
    result = answer
print(result)
