slots, slot = 1 << 17, 6
keys = [slots + 1]
while len(keys) < 70000:
    keys.append(slot or slots)
    slot = (5 * slot + 1) % slots
print(200000)
print(*keys, *[1] * 130000)
