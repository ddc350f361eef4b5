"""From candidates to probabilities, in two passes."""

from typing import NamedTuple

import numpy as np

from raf.arrays import Floats, Indexes, Mask, blocks
from raf.match.candidates import Candidates, by_walking
from raf.match.ceilings import capped
from raf.match.comparisons.comparison import measure
from raf.match.comparisons.context import InContext
from raf.match.comparisons.copies import COPIES
from raf.match.comparisons.identifiers import shares_barcode
from raf.match.corpus import Corpus
from raf.match.lessons import Context, OddsOfPairs, learn_lessons, nearest_partners
from raf.match.model import Forest, MatchModel
from raf.match.pairs import Pairs
from raf.match.passes import DIRECT, IN_CONTEXT
from raf.match.signals import Measurements, joined, rows_of

HOPELESS = -5.0
"""A pair with lower log-odds after the first pass gets no second one."""

LIKELY = -0.5
"""From these log-odds on a pair may end in one group, so its offers are compared with each other's partners too."""


class FirstPass(NamedTuple):
    first: Indexes
    second: Indexes
    product: Floats
    model: Floats
    """Log-odds."""
    is_open: Mask
    """Whether the pair goes on to the second pass."""
    measured: Measurements
    """Of those that do."""

    def where(self, is_kept: Mask) -> "FirstPass":
        columns = self.first[is_kept], self.second[is_kept], self.product[is_kept], self.model[is_kept]
        return FirstPass(*columns, self.is_open[is_kept], rows_of(self.measured, is_kept[self.is_open]))

    def open_odds(self) -> tuple[OddsOfPairs, OddsOfPairs]:
        """At the two levels."""
        pairs = self.first[self.is_open], self.second[self.is_open]
        return OddsOfPairs(*pairs, self.product[self.is_open]), OddsOfPairs(*pairs, self.model[self.is_open])

    @staticmethod
    def join(parts: list["FirstPass"]) -> "FirstPass":
        first, second, product, model, is_open = (np.concatenate([part[at] for part in parts]) for at in range(5))
        return FirstPass(first, second, product, model, is_open, joined([part.measured for part in parts]))


def first_pass(corpus: Corpus, candidates: Candidates, model: MatchModel, keep: Candidates) -> FirstPass:
    """Of the candidates, and of the further pairs that the likely ones lead to. Those to `keep` stay open."""
    parts = (
        compare_directly(corpus, *candidates.without(keep), model),
        compare_directly(corpus, *keep, model, keep_all=True),
    )
    found = FirstPass.join(list(parts))
    further = further_candidates(corpus, found)
    return FirstPass.join([found, compare_directly(corpus, *further, model)])


def further_candidates(corpus: Corpus, found: FirstPass) -> Candidates:
    is_likely = found.model > LIKELY
    is_likely[found.is_open] |= shares_barcode(found.measured)
    likely = Candidates(found.first[is_likely], found.second[is_likely])
    return by_walking(corpus.table, likely).without(Candidates(found.first, found.second))


def compare_directly(
    corpus: Corpus, first: Indexes, second: Indexes, model: MatchModel, *, keep_all: bool = False
) -> FirstPass:
    def compare(block: slice) -> FirstPass:
        pairs = first[block], second[block]
        return weigh_directly(*pairs, measure(DIRECT, Pairs(corpus, *pairs)), model, keep_all)

    return FirstPass.join(list(map(compare, blocks(len(first)))))


def weigh_directly(
    first: Indexes, second: Indexes, measured: Measurements, model: MatchModel, keep_all: bool = False
) -> FirstPass:
    product, same_model = capped(model.first_pass.log_odds(measured), model.ceilings, measured)
    is_open = (same_model > HOPELESS) | shares_barcode(measured) | keep_all
    return FirstPass(first, second, product, same_model, is_open, rows_of(measured, is_open))


def context_of(corpus: Corpus, found: FirstPass) -> Context:
    odds = found.open_odds()
    return Context(learn_lessons(corpus, *odds), *(nearest_partners(corpus.table.site_hashes, own) for own in odds))


def compare_in_context(corpus: Corpus, found: FirstPass, context: Context) -> Measurements:
    """All signals of the open pairs."""
    places = np.flatnonzero(found.is_open)

    def compare(block: slice) -> Measurements:
        own = places[block]
        pairs = Pairs(corpus, found.first[own], found.second[own])
        return measure(IN_CONTEXT, InContext(pairs, found.product[own], found.model[own], context))

    return {**found.measured, **joined(list(map(compare, blocks(len(places)))))}


def final_odds(corpus: Corpus, found: FirstPass, measured: Measurements, model: MatchModel) -> Floats:
    """A row for each level, and a column for each pair. `measured` is of the open ones."""
    odds, places = np.array([found.product, found.model]), np.flatnonzero(found.is_open)
    scopes, is_shared = scopes_of(corpus, found)[places], shares_barcode(measured)
    forests = [(model.same_barcode, is_shared), (model.second_pass, ~is_shared & ~np.isin(scopes, list(model.adapted)))]
    forests += [(model.second_pass_in(scope), ~is_shared & (scopes == scope)) for scope in model.adapted]
    for forest, is_own in forests:
        if is_own.any():
            own = {name: measured[name][is_own] for name in (*forest.signals, COPIES.name)}
            odds[:, places[is_own]] = capped(forest.log_odds(own), model.ceilings, own)
    return odds


def deciding_forest(model: MatchModel, scope: int, measured: Measurements, row: int) -> Forest:
    """The one that `final_odds` judges an open pair by."""
    return model.same_barcode if shares_barcode(measured)[row] else model.second_pass_in(scope)


def scopes_of(corpus: Corpus, found: FirstPass) -> Indexes:
    """The community in which each pair is judged. 0 is none, so any other goes before it."""
    return np.maximum(corpus.table.scopes[found.first], corpus.table.scopes[found.second])
