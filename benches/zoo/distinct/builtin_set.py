# Chosen keys fill every slot at which a set looks for another key.
input()
print(len(set(map(int, input().split()))))
