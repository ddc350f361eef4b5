"""What must and what cannot be one product or one model, whatever the probabilities."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from raf.arrays import Indexes
from raf.match.candidates import Candidates
from raf.match.passes import TIES
from raf.resolve.grouping import Constraints, Pair
from raf.resolve.matched import Matched, MatchedOffer, known_pairs
from raf.resolve.result import Corrections


def product_constraints(matched: Matched, corrections: Corrections) -> Constraints:
    numbers = matched.numbers() if corrections.same or corrections.different else {}
    kept = probabilities_of(matched, known_pairs(corrections.kept, numbers))
    return Constraints(
        joined=known_pairs(corrections.same, numbers),
        kept=sorted(kept, key=lambda pair: -kept[pair]),
        cannot=known_pairs(corrections.different, numbers),
        exclusive={
            offer: frozenset([name])
            for name, own in variant_groups(matched.offers).items()
            for offer in _distinct(matched, own)
        },
        barcodes={number: frozenset(offer.gtins) for number, offer in enumerate(matched.offers) if offer.gtins},
        sites=[(matched.pages[offer.page].site, offer.site_repeats) for offer in matched.offers],
        ties=np.isin(matched.pairs.ceiling, [at for at, words in enumerate(matched.conflicts) if words in TIES]),
    )


def probabilities_of(matched: Matched, pairs: Sequence[Pair]) -> dict[Pair, float]:
    """Of one product. A pair that was no candidate has 0."""
    if not pairs:
        return {}
    scored = matched.pairs
    is_asked = np.isin(Candidates(scored.first, scored.second).keys, Candidates.listed(pairs).keys)
    first, second, product = (column[is_asked].tolist() for column in (scored.first, scored.second, scored.product))
    found = dict(zip(zip(first, second, strict=True), product, strict=True))
    return {pair: found.get((min(pair), max(pair)), 0.0) for pair in pairs}


def model_constraints(matched: Matched, products: Indexes) -> Constraints:
    return Constraints(must=[*enumerate(products.tolist()), *variant_pairs(matched)])


def variant_pairs(matched: Matched) -> Iterator[Pair]:
    """What a shop marks up as variants is one model, but for those of another capacity or amount."""
    for offers in variant_groups(matched.offers).values():
        firsts: dict[str, int] = {}
        for offer in offers:
            if (first := firsts.setdefault(matched.offers[offer].amounts, offer)) != offer:
                yield first, offer


def variant_groups(offers: Sequence[MatchedOffer]) -> dict[str, list[int]]:
    """The offers of each `ProductGroup` of a site, and of each page that sells several."""
    groups = defaultdict(list)
    for number, offer in enumerate(offers):
        groups[offer.group or str(offer.page)].append(number)
    return {name: own for name, own in groups.items() if len(own) > 1}


def _distinct(matched: Matched, offers: list[int]) -> list[int]:
    """Each page of a group may list all its variants. Those with a GTIN are told apart by that."""
    return [offer for offer in offers if not matched.offers[offer].gtins]
