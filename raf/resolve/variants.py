"""What in two titles sets variants of one model apart."""

from collections.abc import Set
from functools import lru_cache

from raf.discover.vocabulary import BUNDLES, EDITIONS, SIZE, VARIANT_UNITS

Words = tuple[str, ...]


def variant_difference(first: Words, second: Words) -> str:
    """`16GB` and `32GB`, or a kit and the product alone. Empty if there is none."""
    if BUNDLES.isdisjoint(first) != BUNDLES.isdisjoint(second):
        return "only one is a kit"
    return size_difference(first, second, VARIANT_UNITS)


def size_difference(first: Words, second: Words, units: Set[str]) -> str:
    one, two = _sizes(first), _sizes(second)
    for unit in sorted(one.keys() & two.keys() & units) if one and two else ():
        if not (one[unit] <= two[unit] or two[unit] <= one[unit]):
            return f"different sizes: {min(one[unit] - two[unit])} and {min(two[unit] - one[unit])}".replace(SIZE, "")
    return ""


def editions(words: Words) -> frozenset[str]:
    """Words such as `PRO`, also at the end of a number: `304XL`."""
    return EDITIONS.intersection(word.lstrip("0123456789") for word in words)


@lru_cache(maxsize=1 << 12)
def _sizes(words: Words) -> dict[str, set[str]]:
    sizes: dict[str, set[str]] = {}
    for word in words:
        unit = SIZE if word.endswith(SIZE) else word.lstrip("0123456789")
        if unit != word and unit in VARIANT_UNITS:
            sizes.setdefault(unit, set()).add(word)
    return sizes
