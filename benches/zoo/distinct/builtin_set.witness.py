slots, slot = 1 << 17, 1
keys: dict[int, None] = {}
while len(keys) < 70000:
    for near in range(slot, slot + (10 if slot + 10 <= slots else 1)):
        keys[near if near > 1 else near + slots] = None
    slot = (5 * slot + 1) % slots
print(200000)
print(*keys, *[1] * (200000 - len(keys)))
