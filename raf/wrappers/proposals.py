"""Every rule that would find a value where one page shows it."""

import re
from collections.abc import Iterator
from itertools import product

from msgspec.structs import replace

from raf.page.model import Page, Regions
from raf.wrappers.mentions import Mention
from raf.wrappers.rules import Rule, element_end
from raf.wrappers.text import COLONS, squash

MAX_LABEL_LENGTH = 50
"""Longer text is content, even where several pages share it."""
LONGEST_CONNECTIVE = 4
"""A word like "by" or "and" stands all over a page, so it finds a value only together with a path."""
LABEL_OFFSETS = (1, 2, -1)
"""A label stands before its value, perhaps with a colon between them, or after it, like a unit."""
MAX_CUT_LENGTH = 8
"""The most regions in a value that is cut out of longer text. Its XPath has to name each of them."""
UNLIMITED = 10_000

_LAST_DELIMITER = re.compile(r"[^\w\s]+\s*$|\S+\s*$")
_FIRST_DELIMITER = re.compile(r"\s*(?:[^\w\s]+\s?|\S+)")


def rules_for(page: Page, mention: Mention) -> Iterator[Rule]:
    regions = page.regions
    cuts = product(_markers(mention.lead, _LAST_DELIMITER), _markers(mention.trail, _FIRST_DELIMITER))
    for (after, before), (length, reach) in product(cuts, _extents(page, mention)):
        if length == 1 or length <= MAX_CUT_LENGTH or not (after or before):
            for rule in _anchors(page, mention.start, after):
                if (rule := replace(rule, before=before, length=length, reach=reach)).start(regions) == mention.start:
                    yield rule


def _markers(text: str, delimiter: re.Pattern[str]) -> set[str]:
    """The text beside a value may be the template's as a whole, or only in the part next to the value."""
    nearest = delimiter.search(text)
    markers = {text if len(text) <= MAX_LABEL_LENGTH else "", nearest[0] if nearest else ""} - {""}
    return markers or {text}


def _extents(page: Page, mention: Mention) -> Iterator[tuple[int, int]]:
    """The ways to say how far a value runs: for so many regions, or to the end of its element."""
    regions, start, stop = page.regions, mention.start, mention.stop
    if stop - start == 1:
        yield 1, 0
        return
    reach = regions.depths[start] - min(regions.forks[start + 1 : stop])
    yield stop - start, reach
    if element_end(regions, start, reach) == stop:
        yield (MAX_CUT_LENGTH if mention.lead or mention.trail else UNLIMITED), reach


def _anchors(page: Page, start: int, after: str) -> Iterator[Rule]:
    regions, path = page.regions, page.regions.paths[start]
    yield Rule(path, rank=_rank(regions, start, after), after=after, in_record=page.is_record)
    if page.is_record:
        return
    if regions.paths.count(path) == 1:
        yield Rule(path, after=after, sole=True)
    if after.rstrip().endswith(COLONS) and squash(after):
        yield Rule(after=after)
    for offset in LABEL_OFFSETS:
        label = regions.texts[start - offset] if 0 <= start - offset < len(regions.texts) else ""
        if len(label) <= MAX_LABEL_LENGTH and squash(label):
            yield Rule(path, label, offset, after=after)
            is_next = offset == 1 or (offset == 2 and not squash(regions.texts[start - 1]))
            if is_next and (label.endswith(COLONS) or not label.islower() or len(label) > LONGEST_CONNECTIVE):
                yield Rule("", label, offset, after=after)


def _rank(regions: Regions, start: int, after: str) -> int:
    path = regions.paths[start]
    if not after:
        return regions.paths[:start].count(path)
    return sum(p == path and after in text for p, text in zip(regions.paths[:start], regions.texts, strict=False))
