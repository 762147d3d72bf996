# Chosen keys fill every slot at which a dict looks for another key.
from collections import Counter

input()
print(len(Counter(map(int, input().split()))))
