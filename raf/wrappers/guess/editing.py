"""Alignment by edit distance."""

from collections.abc import Hashable
from functools import lru_cache

MAX_ALIGNED = 60
"""Alignment is quadratic. Beyond this a segment is running text or a list, and is left unaligned."""


@lru_cache(maxsize=1 << 12)
def align(first: tuple[Hashable, ...], second: tuple[Hashable, ...]) -> dict[int, int]:
    """The positions of equal items that a cheapest edit of `first` into `second` keeps, as early as it can."""
    first, second = first[:MAX_ALIGNED], second[:MAX_ALIGNED]
    rows, columns = len(first), len(second)
    # cost[i][j] is the distance between first[i:] and second[j:].
    cost = [[rows - i + columns - j for j in range(columns + 1)] for i in range(rows + 1)]
    for i in reversed(range(rows)):
        for j in reversed(range(columns)):
            cost[i][j] = min(cost[i + 1][j + 1] + (first[i] != second[j]), cost[i + 1][j] + 1, cost[i][j + 1] + 1)
    kept, i, j = {}, 0, 0
    while i < rows and j < columns:
        if first[i] == second[j]:
            kept[i] = j
            i, j = i + 1, j + 1
        elif cost[i][j] == cost[i + 1][j] + 1:
            i += 1
        elif cost[i][j] == cost[i][j + 1] + 1:
            j += 1
        else:
            i, j = i + 1, j + 1
    return kept
