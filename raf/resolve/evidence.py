"""What the result says about each offer's links: how sure they are, what they rest on, and what came close."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from raf.arrays import Floats, Indexes, Mask, numbered, ranks
from raf.discover.identified import IdentifiedPage, value_of
from raf.match.model import Level
from raf.resolve.constraints import probabilities_of
from raf.resolve.grouping import Constraints, Grouping, Pair
from raf.resolve.matched import Matched
from raf.resolve.result import Basis, Candidate, Evidence, EvidenceKind

MOST_CANDIDATES = 5
LEAST_CANDIDATE = 0.005
"""Of a page's partners on other sites, so many are kept, from this probability on."""

MOST_NEAR_MISSES = 3
NEAR_MISS = 0.15
"""A candidate that was not linked gets a reason if it is this likely, or if it shares an identifier."""

DECIMALS = 3


class EvidenceBook:
    def __init__(
        self, matched: Matched, products: Grouping, models: Grouping, constraints: Constraints, variants: Sequence[Pair]
    ) -> None:
        self._matched, self._products = matched, products.labels.tolist()
        self._pages = [matched.pages[offer.page] for offer in matched.offers]
        self._entries: dict[int, list[Evidence]] = defaultdict(list)
        pairs, sites = matched.pairs, numbered(page.site for page in self._pages)
        for (one, other), probability in probabilities_of(matched, products.kept).items():
            self._note_join("product", one, other, probability)
        self._note_joins("product", products.joins, pairs.product)
        for one, other in constraints.joined:
            self._join("product", "decision", one, other, "", 1.0)
        for one, other in variants:
            if (page := self._pages[one]) is not self._pages[other]:
                self._join("model", "variant", one, other, page.page.variant_group, 1.0)
        self._note_joins("model", models.joins, pairs.model)
        for pair in constraints.cannot:
            for one, other in (pair, pair[::-1]):
                self._part("decision", one, other, "a reviewer set them apart")
        is_across = sites[pairs.first] != sites[pairs.second]
        is_settled = _settled_ties(matched, self._products, constraints)
        self._confidence = {
            "product": _mean_within(matched, products.labels, pairs.product, is_across & ~is_settled),
            "model": _mean_within(matched, models.labels, pairs.model, is_across),
        }
        self._candidates = _likeliest(matched, sites)

    def evidence(self, offer: int) -> tuple[Evidence, ...]:
        own = self._entries.get(offer, [])
        named = {entry.other for entry in own if not entry.joins}
        misses = (
            Evidence("product", False, "conflict", self._pages[other].ref, self._reason(offer, other, place), 0.0)
            for other, place, probability in self._candidates.get(offer, ())
            if self._products[offer] != self._products[other] and self._pages[other].ref not in named
            if probability >= NEAR_MISS or self._shared_identifier(offer, other)
        )
        return (*own, *list(misses)[:MOST_NEAR_MISSES])

    def basis(self, offer: int) -> tuple[Basis, float | None]:
        """For its product, or else for its model."""
        joining = [entry for entry in self._entries.get(offer, ()) if entry.joins]
        if not joining:
            return "unmatched", None
        best = max(joining, key=_rank)
        mean = self._confidence[best.level][offer]
        confidence = (
            best.weight if best.kind in ("decision", "variant") or np.isnan(mean) else round(float(mean), DECIMALS)
        )
        return "text" if best.kind == "text" else "decision" if best.kind == "decision" else "identifier", confidence

    def candidates(self, offer: int) -> tuple[Candidate, ...]:
        product = self._products[offer]
        return tuple(
            Candidate(
                (page := self._pages[other]).ref,
                page.page.name,
                round(probability, DECIMALS),
                self._products[other] == product,
            )
            for other, _, probability in self._candidates.get(offer, ())
        )

    def _note_joins(self, level: Level, places: list[int], probabilities: Floats) -> None:
        pairs = self._matched.pairs
        for one, other, probability in zip(
            *(own[places].tolist() for own in (pairs.first, pairs.second, probabilities)), strict=True
        ):
            self._note_join(level, one, other, probability)

    def _note_join(self, level: Level, one: int, other: int, probability: float) -> None:
        if identifier := self._shared_identifier(one, other):
            self._join(level, "identifier", one, other, identifier, probability)
        else:
            theirs = set(self._pages[other].reading.words)
            words = " ".join(word for word in self._pages[one].reading.words if word in theirs).lower()
            self._join(level, "text", one, other, words, probability)

    def _join(self, level: Level, kind: EvidenceKind, one: int, other: int, value: str, weight: float) -> None:
        """The other offer gets the entry too if it has none as good, so that none of a group is without a reason."""
        weight = round(weight, DECIMALS)
        self._entries[one].append(Evidence(level, True, kind, self._pages[other].ref, value, weight))
        if kind == "decision" or not any(entry.joins and entry.level == level for entry in self._entries[other]):
            self._entries[other].append(Evidence(level, True, kind, self._pages[one].ref, value, weight))

    def _part(self, kind: EvidenceKind, one: int, other: int, reason: str) -> None:
        self._entries[one].append(Evidence("product", False, kind, self._pages[other].ref, reason, 0.0))

    def _shared_identifier(self, one: int, other: int) -> str:
        """A GTIN before a part number, and that before a model's name."""
        offers = self._matched.offers
        if gtins := set(offers[one].gtins).intersection(offers[other].gtins):
            return min(gtins)
        return _shared_code(self._pages[one], self._pages[other])

    def _printed_barcode(self, offer: int) -> str:
        gtin = self._matched.offers[offer].gtins[0]
        return next((found.text for found in self._pages[offer].identifiers if found.value == gtin), gtin)

    def _reason(self, one: int, other: int, place: int) -> str:
        offers, pairs = self._matched.offers, self._matched.pairs
        if offers[one].gtins and offers[other].gtins and set(offers[one].gtins).isdisjoint(offers[other].gtins):
            return f"different barcodes: {self._printed_barcode(one)} and {self._printed_barcode(other)}"
        if pairs.ceiling[place] >= 0:
            return self._matched.conflicts[int(pairs.ceiling[place])]
        return f"one product with probability {pairs.product[place]:.2f}, which was not enough to join their groups"


def _rank(entry: Evidence) -> tuple[bool, bool, bool, float]:
    return entry.level == "product", entry.kind == "decision", entry.kind != "text", entry.weight


def _shared_code(one: IdentifiedPage, other: IdentifiedPage) -> str:
    theirs = set(map(value_of, other.identifiers))
    shared = (found for found in one.identifiers if found.value in theirs and found.kind != "gtin")
    if best := min(shared, key=lambda found: found.kind != "part", default=None):
        return best.value
    return one.model_name.strip() if one.model_name == other.model_name else ""


def _settled_ties(matched: Matched, products: Sequence[int], constraints: Constraints) -> Mask:
    """For each pair, whether it is a tie, and one of its offers shares a GTIN with another of its product."""
    held = [(offer, (products[offer], gtin)) for offer, gtins in constraints.barcodes.items() for gtin in gtins]
    holders, shares = Counter(key for _, key in held), np.zeros(len(products), bool)
    shares[[offer for offer, key in held if holders[key] > 1]] = True
    is_tie = False if constraints.ties is None else constraints.ties
    return np.asarray(is_tie & (shares[matched.pairs.first] | shares[matched.pairs.second]))


def _mean_within(matched: Matched, labels: Indexes, probabilities: Floats, may_count: Mask) -> Floats:
    """For each offer, the mean over those of its pairs within its group that may count. NaN if it has none."""
    first, second = matched.pairs.first, matched.pairs.second
    is_counted = (labels[first] == labels[second]) & may_count
    offers = np.concatenate([first[is_counted], second[is_counted]])
    counts = np.bincount(offers, minlength=len(labels))
    totals = np.bincount(offers, np.tile(probabilities[is_counted], 2), len(labels))
    return np.where(counts > 0, totals / counts.clip(1), np.nan)


def _likeliest(matched: Matched, sites: Indexes) -> dict[int, list[tuple[int, int, float]]]:
    """For each offer, its likeliest partners on other sites, each with the pair's place and probability."""
    pairs = matched.pairs
    places = np.flatnonzero((pairs.product >= LEAST_CANDIDATE) & (sites[pairs.first] != sites[pairs.second]))
    offers, others = (
        np.concatenate([a[places], b[places]]) for a, b in ((pairs.first, pairs.second), (pairs.second, pairs.first))
    )
    places = np.tile(places, 2)
    rank = ranks(offers, -pairs.product[places], others)
    order = np.argsort(rank, kind="stable")[: (rank < MOST_CANDIDATES).sum()]
    found = defaultdict(list)
    columns = offers[order], others[order], places[order], pairs.product[places[order]]
    for offer, other, place, probability in zip(*(column.tolist() for column in columns), strict=True):
        found[offer].append((other, place, probability))
    return found
