"""What in two titles sets variants of one model apart."""

from collections.abc import Iterable, Set

from raf.values.words import BUNDLES, EDITIONS, SIZE, VARIANT_UNITS

Words = tuple[str, ...]


class Variants:
    def __init__(self, vocabulary: Iterable[str]) -> None:
        """`vocabulary` has the words of all titles."""
        self._units = {
            word: unit
            for word in vocabulary
            if (unit := SIZE if word.endswith(SIZE) else word.lstrip("0123456789")) in VARIANT_UNITS and unit != word
        }
        self._sizes = frozenset(self._units)

    def difference(self, first: Words, second: Words) -> str:
        """`16GB` and `32GB`, or a kit and the product alone. Empty if there is none."""
        if BUNDLES.isdisjoint(first) != BUNDLES.isdisjoint(second):
            return "only one is a kit"
        return self.size_difference(first, second, VARIANT_UNITS)

    def size_difference(self, first: Words, second: Words, units: Set[str]) -> str:
        """Each title has a size that the other lacks, in one of these units."""
        if self._sizes.isdisjoint(first):
            return ""
        one, two = self._sizes.intersection(first), self._sizes.intersection(second)
        pairs = [
            (unit, own, other)
            for own in one - two
            for other in two - one
            if (unit := self._units[own]) == self._units[other] and unit in units
        ]
        return "different sizes: {1} and {2}".format(*min(pairs)).replace(SIZE, "") if pairs else ""


def editions(words: Words) -> frozenset[str]:
    """Words such as `PRO`, also at the end of a number: `304XL`."""
    return EDITIONS.intersection(word.lstrip("0123456789") for word in words)
