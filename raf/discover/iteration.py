"""The end of an iteration: what is known now, and whether to go on (section 5)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from raf.arrays import Indexes, Mask, extremes, mask, numbered
from raf.discover.extractors import Extractor
from raf.discover.filtering import FilterResult
from raf.discover.reinforcement import BELIEVED
from raf.discover.report import HeadTail
from raf.discover.search import Frontier, SearchResult
from raf.discover.sightings import Sightings


class SourceOutline(Struct, frozen=True, array_like=True):
    """The little that counting needs to know of a source."""

    site: str
    is_head: bool


class Counts(NamedTuple):
    sources: HeadTail
    extractors_kept: HeadTail
    extractors_dropped: HeadTail
    identifiers: HeadTail
    links: HeadTail


def advance(frontier: Frontier, found: SearchResult, filtered: FilterResult, iteration: int) -> Frontier:
    """Identifiers stay known even if their extractor falls later. They only guide the search, and so it must end."""
    return replace(
        frontier,
        known=list(dict.fromkeys([*filtered.identifiers, *frontier.known])),
        labels=frontier.labels | filtered.labels,
        tried=frontier.tried.union(*found.columns.values()),
        reached=dict.fromkeys(found.columns, iteration) | frontier.reached,
    )


def count(
    sources: Sequence[SourceOutline],
    reached: Iterable[int],
    extractors: Sequence[Extractor],
    found: Sightings,
    filtered: FilterResult,
) -> Counts:
    is_kept = np.array(filtered.beliefs) > BELIEVED
    is_head = np.array([sources[extractor.source].is_head for extractor in extractors], bool)
    is_rejected = mask(map(found.numbers.__getitem__, filtered.rejected), len(found.numbers))
    is_counted = is_kept[found.extractors] & ~is_rejected[found.identifiers]
    identifiers, owners, pages = found.identifiers[is_counted], found.extractors[is_counted], found.pages[is_counted]
    sites = numbered(sources[extractor.source].site for extractor in extractors)
    lowest, highest = extremes(identifiers, sites[owners], len(found.numbers))
    is_shared = (lowest < highest)[identifiers]
    return Counts(
        sources=_head_tail(sources[number].is_head for number in reached),
        extractors_kept=_head_tail(is_head[is_kept].tolist()),
        extractors_dropped=_head_tail(is_head[~is_kept].tolist()),
        identifiers=_distinct(identifiers, is_head[owners]),
        links=_distinct(pages[is_shared], is_head[owners[is_shared]]),
    )


def _distinct(numbers: Indexes, is_head: Mask) -> HeadTail:
    """What is in both the head and the tail counts for the head."""
    head, total = (int(np.count_nonzero(np.bincount(own))) for own in (numbers[is_head], numbers))
    return HeadTail(head, total - head)


def _head_tail(are_head: Iterable[bool]) -> HeadTail:
    counts = Counter(are_head)
    return HeadTail(counts[True], counts[False])
