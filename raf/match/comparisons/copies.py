"""Offers that a site lists again: under a new address, say, or in a second category."""

from raf.arrays import Floats, Mask
from raf.match.comparisons.comparison import Comparison
from raf.match.comparisons.fields import price_gap
from raf.match.comparisons.identifiers import SPECIFIC
from raf.match.description import Description
from raf.match.pairs import Pairs, first_true
from raf.match.signals import Outcomes


def wording(offer: Description) -> str:
    """Equal for titles with the same words in any order."""
    return " ".join(sorted(offer.words))


def share_specific_code(pairs: Pairs) -> Mask:
    shared = pairs.codes[0]
    return shared.max(pairs.corpus.code_specificity[shared.entries]) > SPECIFIC


def _copy(pairs: Pairs) -> list[Floats]:
    """Words alone are not enough: a shop may give two sizes one title, but then they differ in price and code."""
    (one, two), (_, *alone) = pairs.labels(wording), pairs.codes
    is_alike = (pairs.table.sites[pairs.first] == pairs.table.sites[pairs.second]) & (one == two)
    is_alike &= pairs.fields[1].count() + alone[0].count() + alone[1].count() == 0
    return [pairs.if_titled(first_true(is_alike & (share_specific_code(pairs) | (price_gap(pairs) == 0))))]


COPIES = Outcomes("copy", ("one site lists both with the same words, and one price or code",))
COPY = Comparison("copy", (COPIES,), _copy)
