"""Print one legal Puyo Puyo input. Usage: gen.py SEED"""

import random
import sys

ROWS = 12
COLUMNS = 6


def main() -> None:
    rng = random.Random(int(sys.argv[1]))
    colours = rng.sample("RGBPY", rng.randint(1, 5))
    lowest, highest = rng.choice(
        [(ROWS, ROWS), (ROWS // 2, ROWS), (0, ROWS), (0, rng.randint(1, ROWS))]
    )
    columns = [
        "".join(rng.choices(colours, k=rng.randint(lowest, highest))).rjust(ROWS, ".")
        for _ in range(COLUMNS)
    ]
    for row in range(ROWS):
        print("".join(column[row] for column in columns))


if __name__ == "__main__":
    main()
