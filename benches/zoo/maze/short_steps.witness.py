cols = 993
corridor, wall = "." * cols, "#" * (cols - 1)
rows = [corridor, wall + ".", corridor, "." + wall] * 16 + [corridor]
print(len(rows), cols)
print("S" + "\n".join(rows)[1:-1] + "E")
