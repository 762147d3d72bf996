a: int(0, 999)  b: int(0, 6)
