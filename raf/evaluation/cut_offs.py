"""Precision and recall at other cut-offs, as far as the result's files tell without linking again."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from raf.evaluation.links import Linked, read_probability
from raf.evaluation.pairs import LabelledPair, score_pairs
from raf.evaluation.scoring import Judged, Score, score
from raf.evaluation.truth import Comparison
from raf.tabular.read import stream_table

LOWER = (0.2, 0.3, 0.4)
"""At these, the near misses that are so likely count as links."""
HIGHER = (0.7, 0.8, 0.9, 0.95, 0.99)
"""At these, a page with less confidence leaves its group."""

PageName = tuple[str, str]
"""Its name, and its site in lower case."""
NearMisses = Mapping[frozenset[PageName], float]


class CutOff(NamedTuple):
    cut_off: float | None
    """None for the result as it is."""
    score: Score


def read_near_misses(candidates: Path) -> NearMisses:
    """Those that some lower cut-off would link."""
    return {
        frozenset((row[f"{side}page"], row[f"{side}site"].casefold()) for side in ("", "other_")): probability
        for row in stream_table(candidates, ["page", "site", "other_page", "other_site", "probability", "linked"])
        if row["linked"].casefold() in ("false", "0")
        and (probability := read_probability(row, "probability")) >= LOWER[0]
    }


def group_cut_offs(comparison: Comparison, near_misses: NearMisses) -> list[CutOff]:
    pages, true = comparison.pages, {(page.page, page.site): page.true for page in comparison.pages}
    labels = ((probability, [true.get(page) for page in pair]) for pair, probability in near_misses.items())
    judged = [(probability, bool(both[0]) and both[0] == both[-1]) for probability, both in labels if None not in both]

    def from_confidence(least: float) -> Iterator[Judged]:
        for page in pages:
            yield page if comparison.confidences.get((page.page, page.site), 0) >= least else page._replace(found="")

    return _cut_offs(score(pages), judged, lambda least: score(list(from_confidence(least))))


def pair_cut_offs(pairs: list[LabelledPair], near_misses: NearMisses) -> list[CutOff]:
    names = (frozenset((page.page, page.site.casefold()) for page in pair[:2]) for pair in pairs)
    judged = [(near_misses[own], pair.is_same) for own, pair in zip(names, pairs, strict=True) if own in near_misses]

    def kept(page: Linked, least: float) -> Linked:
        return page if (page.confidence or 0) >= least else page._replace(group="")

    def at(least: float) -> Score:
        return score_pairs([LabelledPair(kept(one, least), kept(two, least), same) for one, two, same in pairs])

    return _cut_offs(score_pairs(pairs), judged, at)


def _cut_offs(linked: Score, misses: Sequence[tuple[float, bool]], raised: Callable[[float], Score]) -> list[CutOff]:
    def lowered(least: float) -> Score:
        added = [is_same for probability, is_same in misses if probability >= least]
        return Score(linked.right + sum(added), linked.found + len(added), linked.true)

    lower = [CutOff(least, lowered(least)) for least in LOWER if misses]
    return [*lower, CutOff(None, linked), *(CutOff(least, raised(least)) for least in HIGHER)]
