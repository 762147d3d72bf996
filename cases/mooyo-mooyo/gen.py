"""Print one legal Mooyo Mooyo input. Usage: gen.py SEED"""

import random
import sys

COLUMNS = 10
MAX_ROWS = 100


def main() -> None:
    rng = random.Random(int(sys.argv[1]))
    n = rng.choice([rng.randint(1, 6), rng.randint(1, MAX_ROWS), MAX_ROWS])
    # Chains need a small K: under a large one, most boards stay as they are.
    k = rng.randint(1, rng.choice([5, 10, COLUMNS * n]))
    colours = rng.sample("123456789", rng.choice([1, 2, 3, 4, 6, 9]))
    lowest, highest = rng.choice([(n, n), (n // 2, n), (0, n), (0, rng.randint(1, n))])
    columns = [
        "".join(rng.choices(colours, k=rng.randint(lowest, highest))).rjust(n, "0")
        for _ in range(COLUMNS)
    ]
    print(n, k)
    for row in range(n):
        print("".join(column[row] for column in columns))


if __name__ == "__main__":
    main()
