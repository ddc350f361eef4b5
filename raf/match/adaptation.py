"""The default weights, adapted to one collection by the pairs whose answer it knows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from raf.arrays import Floats, Indexes, Mask
from raf.match.candidates import Candidates
from raf.match.comparisons.identifiers import BARCODES, shares_barcode
from raf.match.fitting import Boosting, Examples, fit
from raf.match.model import MatchModel, Tree
from raf.match.passes import SECOND_PASS, may_be_variants
from raf.match.scoring import FirstPass
from raf.match.signals import MISSING, Measurements, rows_of

ADAPTING = Boosting(trees=30, rate=0.15, caution=5)

PERSONS_LABEL = 2.0
"""How many pairs a decision counts as."""

JUDGED_SAME, JUDGED_DIFFERENT = 6.0, -8.0
"""The log-odds of a judged pair: about the surest that the first pass gets, and those of no rival at all."""

LEAST_PAIRS = 10
"""Barcodes teach only if they settle this many pairs either way."""

MOST_PAIRS = 30_000
"""More would cost time and teach no more."""


class KnownPairs(NamedTuple):
    """Offers, by their numbers, that people have judged to be one product or not."""

    same: Sequence[tuple[int, int]] = ()
    different: Sequence[tuple[int, int]] = ()


def labelled_by_people(measured: Measurements, keys: Indexes, known: KnownPairs) -> Examples:
    """`keys` are those of the measured pairs. A pair with one barcode is not the second pass's to judge."""
    is_same, is_different = (np.isin(keys, Candidates.listed(pairs).keys) for pairs in known)
    importance = np.full(len(keys), PERSONS_LABEL)
    examples = Examples(measured, is_same.astype(float), np.where(is_same, 1, np.nan), importance)
    return examples.where((is_same | is_different) & ~shares_barcode(measured))


def as_judged(found: FirstPass, known: KnownPairs) -> FirstPass:
    """With people's answers for its odds. A judged match then outdoes its rivals, and a non-match is nobody's rival."""
    keys = Candidates(found.first, found.second).keys
    verdicts = [np.isin(keys, Candidates.listed(pairs).keys) for pairs in known]
    product, model = (np.select(verdicts, [JUDGED_SAME, JUDGED_DIFFERENT], own) for own in (found.product, found.model))
    return found._replace(product=product, model=model)


def settled_by_barcodes(measured: Measurements, is_found_without: Mask, draws: Floats) -> Examples:
    """Pairs in which both offers have a barcode, as they would look without it.

    A pair that only the barcode brought together is left out: it would teach that unlike titles match.
    Of too many, those with the lowest `draws` are taken.
    """
    is_settled = (measured[BARCODES.name] != MISSING) & is_found_without
    is_settled &= draws * is_settled.sum() < MOST_PAIRS
    is_match = shares_barcode(measured)
    if min(np.sum(is_settled & is_match), np.sum(is_settled & ~is_match)) < LEAST_PAIRS:
        is_settled[:] = False
    hidden = {**measured, BARCODES.name: np.full(len(is_match), MISSING, np.uint8)}
    model = np.where(~is_match & may_be_variants(measured), np.nan, is_match)
    return Examples(hidden, is_match.astype(float), model, np.ones(len(is_match))).where(is_settled)


def adapt(
    model: MatchModel,
    measured: Measurements,
    scopes: Indexes,
    keys: Indexes,
    known: KnownPairs,
    may_teach: Mask,
    draws: Floats,
) -> MatchModel:
    """With further trees for each community: what barcodes show about books says nothing about paints.

    The arrays have an entry for each measured pair. Only those that `may_teach` do so by their barcodes.
    """
    judged = Candidates.listed([*known.same, *known.different]).keys
    may_teach = may_teach & (measured[BARCODES.name] != MISSING)
    places = np.flatnonzero(may_teach | np.isin(keys, judged))

    def further_trees(scope: int) -> list[Tree]:
        rows = places[scopes[places] == scope]
        own = rows_of(measured, rows)
        examples = Examples.join(
            [settled_by_barcodes(own, may_teach[rows], draws[rows]), labelled_by_people(own, keys[rows], known)]
        )
        if not len(examples.importance):
            return []
        return fit(SECOND_PASS, examples, ADAPTING, model.second_pass).trees[-ADAPTING.trees :]

    taught = np.unique(scopes[places]).tolist()
    adapted = zip(taught, map(further_trees, taught), strict=True)
    return replace(model, adapted={scope: trees for scope, trees in adapted if trees})
