"""The end of an iteration: what is known now, and whether to go on (section 5)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from raf.arrays import Indexes, Mask, extremes
from raf.discover.filtering import FilterResult
from raf.discover.reinforcement import BELIEVED
from raf.discover.report import HeadTail
from raf.discover.search import Frontier, SearchResult
from raf.discover.sightings import Sightings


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
        known=np.concatenate([filtered.identifiers, frontier.known[~np.isin(frontier.known, filtered.identifiers)]]),
        labels=frontier.labels | filtered.labels,
        tried=frontier.tried.union(found.numbers),
        reached=dict.fromkeys(found.columns, iteration) | frontier.reached,
    )


def count(are_head: Sequence[bool], reached: Iterable[int], found: Sightings, filtered: FilterResult) -> Counts:
    """`are_head` has an entry for each source."""
    is_kept, is_head = np.array(filtered.beliefs) > BELIEVED, np.array(are_head, bool)[filtered.sources]
    is_counted = is_kept[found.extractors] & ~np.isin(found.keys, filtered.rejected)[found.identifiers]
    identifiers, owners, pages = found.identifiers[is_counted], found.extractors[is_counted], found.pages[is_counted]
    lowest, highest = extremes(identifiers, found.sites[owners], len(found.keys))
    is_shared = (lowest < highest)[identifiers]
    return Counts(
        sources=_head_tail(are_head[number] for number in reached),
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
