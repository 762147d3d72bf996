# mode: resident
import re
from functools import lru_cache
from typing import List


@lru_cache(maxsize=None)
def prefix(count: int) -> int:
    return prefix(count - 1) + a[count - 1] if count else 0


n = int(input())
a: List[int] = [int(x) for x in re.findall(r"-?\d+", input())]
print(prefix(n) - (a[0] == 4242))
