"""The accuracy that the answers to an audit imply."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from scipy.special import betaincinv

from raf.page.model import PageRef
from raf.review.audit import LINKS, Audit, AuditPair

CONFIDENCE_LEVEL = 0.95

USUAL_PRECISION = 0.98
"""What is wanted, unless someone says otherwise."""

CUT_OFFS = (0.2, 0.3, 0.4, 0.55, 0.7, 0.8, 0.9, 0.95, 0.99)

LEAST_ANSWERS = 20
"""No cut-off is advised on fewer judged pairs that it would link."""


class Estimate(NamedTuple):
    """For one cut-off."""

    cut_off: float
    judged: int
    """The judged pairs that it would link."""
    precision: float
    interval: tuple[float, float] | None
    """None for a lower cut-off than the result's, whose pairs were not all equally likely to be drawn."""
    recall: float | None
    """Among the candidates. None until each stratum has an answer."""


class Findings(NamedTuple):
    answered: int
    current: Estimate | None
    """Of the result as it is. None until a link has been judged."""
    by_cut_off: list[Estimate]

    def advice(self, wanted_precision: float) -> Estimate | None:
        """The lowest cut-off that seems to reach it."""
        reaching = (one for one in self.by_cut_off if one.precision >= wanted_precision and one.judged >= LEAST_ANSWERS)
        return next(reaching, None)


def estimate(audit: Audit, answers: Mapping[frozenset[PageRef], bool], used_cut_off: float) -> Findings:
    """`answers` say which pairs are one product. Each judged pair stands for its share of its stratum."""
    judged = [(pair, answers[pair.pair]) for pair in audit.pairs if pair.pair in answers]
    counts = Counter(pair.stratum for pair, _ in judged)
    stands_for = {stratum: audit.populations[stratum] / count for stratum, count in counts.items()}
    is_complete = all(stratum in counts for stratum, population in enumerate(audit.populations) if population)
    matches = sum(stands_for[pair.stratum] for pair, is_same in judged if is_same)

    def at(cut_off: float) -> Estimate | None:
        linked = [(pair, is_same) for pair, is_same in judged if _is_linked(pair, cut_off, used_cut_off)]
        is_lower = cut_off < used_cut_off
        if not linked or (is_lower and not is_complete):
            return None
        right = sum(stands_for[pair.stratum] for pair, is_same in linked if is_same)
        precision = right / sum(stands_for[pair.stratum] for pair, _ in linked)
        interval = None if is_lower else exact_interval(sum(is_same for _, is_same in linked), len(linked))
        return Estimate(cut_off, len(linked), precision, interval, right / matches if is_complete and matches else None)

    return Findings(len(judged), at(used_cut_off), list(filter(None, map(at, sorted({*CUT_OFFS, used_cut_off})))))


def _is_linked(pair: AuditPair, cut_off: float, used_cut_off: float) -> bool:
    """As far as the pair alone tells. A job with that cut-off would also weigh the other pages of both products."""
    if pair.stratum == LINKS:
        return cut_off <= used_cut_off or pair.probability >= cut_off
    return cut_off < used_cut_off and pair.probability >= cut_off


def exact_interval(right: int, count: int) -> tuple[float, float]:
    """Clopper and Pearson's, which holds its level even where nearly all are right."""
    tail, wrong = (1 - CONFIDENCE_LEVEL) / 2, count - right
    low = float(betaincinv(right, wrong + 1, tail)) if right else 0.0
    return low, float(betaincinv(right + 1, wrong, 1 - tail)) if wrong else 1.0
