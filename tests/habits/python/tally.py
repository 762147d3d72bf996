numbers = []


def add(x):
    numbers.append(x)
