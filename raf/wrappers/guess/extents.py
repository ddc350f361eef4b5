"""Attributes that span regions, and even segments: an address with its town and postcode in elements of their own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import mode

from raf.wrappers.guess.features import PageFeatures
from raf.wrappers.guess.profiles import Likeness
from raf.wrappers.guess.segments import MIN_PAGES, STATIC_SHARE
from raf.wrappers.proposals import MAX_CUT_LENGTH
from raf.wrappers.rules import element_end
from raf.wrappers.text import squash

MAX_REACH = 2
MAX_LIST_LENGTH = 50
MIN_GAIN = 0.03
"""How much more a longer span must resemble the labelled values than its best region does alone."""


def choose_spans(picks: Sequence[tuple[PageFeatures, int]], likeness: Likeness) -> list[tuple[int, int]]:
    """The start and stop of the value around each picked region. All pages take the way that suits most of them."""
    options = [dict(_spans(page, index)) for page, index in picks]
    gains: defaultdict[tuple[int, bool], float] = defaultdict(float)
    for (page, index), spans in zip(picks, options, strict=True):
        alone = likeness.of_value(page.value(index))
        for way, (start, stop) in spans.items():
            text = " ".join([page.value(start), *page.regions.texts[start + 1 : stop]])
            gains[way] += likeness.of_value(text) - alone
    best = max(gains, key=gains.__getitem__, default=None)
    if best is None or gains[best] < MIN_GAIN * len(picks):
        return [(index, index + 1) for _, index in picks]
    return [spans.get(best, (index, index + 1)) for (_, index), spans in zip(picks, options, strict=True)]


def without_template_word(picks: Sequence[tuple[PageFeatures, int]]) -> list[tuple[PageFeatures, int]]:
    """Where the template adds one word to each value, as in "Blue Door Review", takes the region that has it bare."""
    parts = [page.value(index).split() or [""] for page, index in picks]
    for end, rest in ((-1, slice(-1)), (0, slice(1, None))):
        word = mode(part[end] for part in parts)
        if len({tuple(part) for part in parts if part[end] == word}) < 2 * MIN_PAGES:
            continue
        bare = [
            page.nearest(" ".join(part[rest]), index) if part[end] == word and word.isalpha() else None
            for (page, index), part in zip(picks, parts, strict=True)
        ]
        if bare.count(None) <= (1 - STATIC_SHARE) * len(picks):
            return [(page, index if at is None else at) for (page, index), at in zip(picks, bare, strict=True)]
    return list(picks)


def _spans(page: PageFeatures, index: int) -> Iterator[tuple[tuple[int, bool], tuple[int, int]]]:
    """The region with all its neighbours in one element that are not labels, or with those of its own path."""
    regions = page.regions
    for reach in () if page.is_record else range(MAX_REACH + 1):
        depth, end = regions.depths[index] - reach, element_end(regions, index, reach)
        for same_path in (True, False):
            start, stop = index, index + 1
            while regions.forks[start] >= depth > 0 and start and _continues(page, start - 1, index, same_path):
                if page.is_named(start):
                    break
                start -= 1
            while stop < end and _continues(page, stop, index, same_path) and not page.is_named(stop):
                stop += 1
            while not squash(regions.texts[start]) and start < index:
                start += 1
            while not squash(regions.texts[stop - 1]) and stop - 1 > index:
                stop -= 1
            if 1 < stop - start <= (MAX_CUT_LENGTH if not same_path else MAX_LIST_LENGTH):
                yield (reach, same_path), (start, stop)


def _continues(page: PageFeatures, other: int, index: int, same_path: bool) -> bool:
    regions = page.regions
    return other not in page.names and (not same_path or regions.paths[other] == regions.paths[index])
