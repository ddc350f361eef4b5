"""The fine level of alignment. A facet is the fields that state one fact, so that their values can be fused."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from raf.catalog.agreement import Agreement, Statements
from raf.catalog.features import Integers, by_rarity, pooled, renumbered, similarities, unit_rows
from raf.catalog.fields import Profile
from raf.catalog.grouping import FieldVectors, merge_round, printings, until_settled
from raf.catalog.values import words

MIN_AGREEMENT = 0.55
"""Shops err and links err, so the same fact correlates at 0.7 to 0.9, and related facts at up to 0.5."""
NAME_BONUS = 0.35
"""Added for equal names, and less for similar ones. Names alone never suffice."""
MIN_AGREEMENT_ON_ONE_PAGE = 0.85
"""A shop that prints two fields on one page means two facts, unless the second is the first in another unit."""

MEANINGS_OF_A_NAME = 3
"""How many meanings one name is sorted into. A field that fits none starts alone."""
DISAGREEMENT = 0.1
DISAGREEMENT_SURPRISE = 15
"""Equal names mean different things if their correlation is below the first figure, on some twenty answers' worth."""
MIN_SHAPE_SIMILARITY = 0.2
"""Or if their values are of different kinds, such as grams and words, and the links do not speak for them."""


def find_facets(profiles: Sequence[Profile], vectors: FieldVectors, statements: Statements) -> Integers:
    """The facet of each field. `profiles` has the most used field first."""
    facets = _by_name(profiles, vectors, statements)
    return until_settled(facets, partial(_by_agreement, profiles, vectors, statements))


def _by_name(profiles: Sequence[Profile], vectors: FieldVectors, statements: Statements) -> Integers:
    """Each field joins the most used field of its name that does not contradict it."""
    names = ["".join(words(profile.field.name)) for profile in profiles]
    facets = np.arange(len(profiles))
    agreement = Agreement(statements, facets)
    left = facets.copy()
    for _ in range(MEANINGS_OF_A_NAME):
        leaders: dict[str, int] = {}
        led = ((leaders.setdefault(names[field], field), field) for field in left.tolist())
        pairs = np.array([pair for pair in led if pair[0] != pair[1]], np.int64).reshape(-1, 2)
        links = agreement.between(pairs)
        disagree = (links.surprise > DISAGREEMENT_SURPRISE) & (links.correlation < DISAGREEMENT)
        unlike = similarities(vectors.shapes, pairs) < MIN_SHAPE_SIMILARITY
        unlike |= np.array([_is_in_other_section(profiles[one], profiles[other]) for one, other in pairs], bool)
        apart = disagree | (unlike & (links.strength + NAME_BONUS < MIN_AGREEMENT))
        facets[pairs[~apart, 1]] = pairs[~apart, 0]
        left = pairs[apart, 1]
    return renumbered(facets)


def _is_in_other_section(one: Profile, other: Profile) -> bool:
    """`Type` under `Audio` is not `Type` under `General`, unless they have a word in common among their values."""
    if words(one.section) == words(other.section) or not ("words" in one.shapes and "words" in other.shapes):
        return False
    return one.tokens.keys().isdisjoint(other.tokens)


def _by_agreement(
    profiles: Sequence[Profile], vectors: FieldVectors, statements: Statements, facets: Integers
) -> Integers:
    agreement = Agreement(statements, facets)
    pairs = agreement.candidates()
    strengths = agreement.between(pairs).strength
    names = similarities(unit_rows(by_rarity(pooled(vectors.names, facets))), pairs)
    printed = printings(profiles, facets)

    def join(number: int) -> bool:
        earlier, later = (printed[facet] for facet in pairs[number])
        # Options come in packages, so two answers can agree perfectly and still be two facts.
        is_restated = strengths[number] >= MIN_AGREEMENT_ON_ONE_PAGE and not later.says_whether
        if later.is_beside(earlier) and not is_restated:
            return False
        earlier.take(later)
        return True

    return merge_round(facets, pairs, strengths + NAME_BONUS * names, MIN_AGREEMENT, join)
