print(1024)
for letters in ("ab", "ba"):
    print("".join(letters[bin(i).count("1") % 2] for i in range(1024)))
