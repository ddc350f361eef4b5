"""The end of an iteration: what is known now, and whether to go on (section 5)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from raf.discover.extractors import Extractor
from raf.discover.filtering import Verdict
from raf.discover.reinforcement import BELIEVED
from raf.discover.report import HeadTail
from raf.discover.search import Found, Frontier


class Outline(Struct, frozen=True, array_like=True):
    """The little that counting needs to know of a source."""

    site: str
    is_head: bool


class Counts(NamedTuple):
    sources: HeadTail
    extractors_kept: HeadTail
    extractors_dropped: HeadTail
    identifiers: HeadTail
    links: HeadTail


def advance(frontier: Frontier, found: Found, verdict: Verdict, iteration: int) -> Frontier:
    """Identifiers stay known even if their extractor falls later. They only guide the search, and so it must end."""
    return replace(
        frontier,
        known=list(dict.fromkeys([*verdict.identifiers, *frontier.known])),
        labels=frontier.labels | verdict.labels,
        tried=frontier.tried.union(*found.columns.values()),
        reached=dict.fromkeys(found.columns, iteration) | frontier.reached,
    )


def count(
    sources: Sequence[Outline], reached: Iterable[int], extractors: Sequence[Extractor], verdict: Verdict
) -> Counts:
    kept = [extractor for extractor, belief in zip(extractors, verdict.beliefs, strict=True) if belief > BELIEVED]
    dropped = [extractor for extractor, belief in zip(extractors, verdict.beliefs, strict=True) if belief <= BELIEVED]
    head_values: set[str] = set()
    first_site: dict[str, str] = {}
    confirmed: set[str] = set()
    for extractor in kept:
        source, values = sources[extractor.source], set(extractor.values) - verdict.rejected
        if source.is_head:
            head_values |= values
        confirmed.update([value for value in values if first_site.setdefault(value, source.site) != source.site])
    linked = {page: sources[extractor.source].is_head for extractor, page in _pages_with(kept, confirmed)}
    return Counts(
        sources=_head_tail(sources[number].is_head for number in reached),
        extractors_kept=_head_tail(sources[extractor.source].is_head for extractor in kept),
        extractors_dropped=_head_tail(sources[extractor.source].is_head for extractor in dropped),
        identifiers=HeadTail(len(head_values), len(first_site) - len(head_values)),
        links=_head_tail(linked.values()),
    )


def _pages_with(extractors: Iterable[Extractor], values: set[str]) -> Iterator[tuple[Extractor, int]]:
    for extractor in extractors:
        for page, value in zip(extractor.pages, extractor.values, strict=True):
            if value in values:
                yield extractor, page


def _head_tail(are_head: Iterable[bool]) -> HeadTail:
    counts = Counter(are_head)
    return HeadTail(counts[True], counts[False])
