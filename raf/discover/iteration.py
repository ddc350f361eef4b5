"""The end of an iteration: what is known now, and whether to go on (section 5)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, compress, groupby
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
    seen, confirmed = _values(kept, sources)
    seen -= verdict.rejected
    confirmed -= verdict.rejected
    in_head = [extractor for extractor in kept if sources[extractor.source].is_head]
    in_tail = [extractor for extractor in kept if not sources[extractor.source].is_head]
    head_values = len(seen.intersection(chain.from_iterable(extractor.values for extractor in in_head)))
    return Counts(
        sources=_head_tail(sources[number].is_head for number in reached),
        extractors_kept=_head_tail(sources[extractor.source].is_head for extractor in kept),
        extractors_dropped=_head_tail(sources[extractor.source].is_head for extractor in dropped),
        identifiers=HeadTail(head_values, len(seen) - head_values),
        links=HeadTail(_pages_with(confirmed, in_head), _pages_with(confirmed, in_tail)),
    )


def _values(extractors: Iterable[Extractor], sources: Sequence[Outline]) -> tuple[set[str], set[str]]:
    """All values, and those of several sites. Extractors come site by site."""
    seen: set[str] = set()
    shared: set[str] = set()
    for _, own in groupby(extractors, key=lambda extractor: sources[extractor.source].site):
        values = set(chain.from_iterable(extractor.values for extractor in own))
        shared |= values & seen
        seen |= values
    return seen, shared


def _pages_with(values: set[str], extractors: Iterable[Extractor]) -> int:
    return len(set(chain.from_iterable(compress(e.pages, map(values.__contains__, e.values)) for e in extractors)))


def _head_tail(are_head: Iterable[bool]) -> HeadTail:
    counts = Counter(are_head)
    return HeadTail(counts[True], counts[False])
