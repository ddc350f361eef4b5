"""Seeds, and the search that turns known identifiers into sources to extract from (section 5)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from msgspec import Struct

from raf.arrays import Indexes, Mask, blocks, mask, places_among
from raf.discover.code_index import CodeIndex
from raf.discover.title_matches import TitleMatches
from raf.keys import keys_of
from raf.values.gtin import any_gtin
from raf.values.tokens import normalise_identifier

HEAD_IDENTIFIERS = 1000
"""How many identifiers the first search takes. Each later one takes four times more, so large crawls end soon too."""

ENOUGH_PAGES = 100
ENOUGH_SHARE = 0.1
"""The paper's rule: a source is admitted when this many of its pages match, or this share of them."""

TRICKLE, LARGE_SEARCH = 0.05, 2000
"""Once so many columns have been tried, a search that adds less than this share counts as dry. Every iteration filters
the whole crawl, and in a large one some small source is always just reached."""

PAGES_A_SITE = 3
"""A repeated code is a seed if it is on no more pages than this for each site. More is a feature."""


class Frontier(Struct, frozen=True):
    """What the loop knows when an iteration starts."""

    known: Indexes
    """The keys of the seeds and of the identifiers found, the most widespread first."""
    reserve: Indexes
    """Those of seeds for when the search runs dry."""
    labels: frozenset[str] = frozenset()
    """Labels that introduce identifiers on the sites reached."""
    tried: frozenset[int] = frozenset()
    """The columns that have been made extractors."""
    reached: dict[int, int] = {}
    """The iteration that admitted each source."""


class SearchResult(Struct, frozen=True):
    """The result of a search."""

    columns: dict[int, list[int]]
    """For each source with something new, those of its columns to infer extractors for."""
    numbers: list[int]
    """The same columns, numbered through all sources."""
    admitted: frozenset[int]
    """Those of these sources that are reached for the first time."""


def given_seeds(typed: Iterable[str]) -> Indexes:
    """A typed number may be a part number or a short spelling of a GTIN, so both are looked for."""
    values = [normalise_identifier(text) for text in typed]
    return keys_of([*values, *filter(None, map(any_gtin, values))])


def start(index: CodeIndex, given: Indexes, matches: TitleMatches) -> Frontier:
    """The user's seeds and the markup come first. With seeds given, what the crawl repeats is not used at all."""

    def head_first(is_seed: Mask) -> Indexes:
        return index.keys[is_seed][np.argsort(-index.value_sites[is_seed], kind="stable")]

    repeated = given[:0] if len(given) else head_first(_is_repeated(index, matches))
    if len(given) or index.is_marked_up.any():
        return Frontier(head_first(index.is_marked_up | np.isin(index.keys, given)), repeated)
    return Frontier(repeated[:HEAD_IDENTIFIERS], repeated[HEAD_IDENTIFIERS:])


def _is_repeated(index: CodeIndex, matches: TitleMatches) -> Mask:
    """Codes that several sites print: the ones that titles name, and others if they are rare within each site.

    A code with spaces in it counts only if two pages with matching titles both print it.
    """
    on_matches = np.zeros(len(index.keys), bool)
    for block in blocks(len(matches.first)):
        on_matches[index.pages[matches.first[block]].multiply(index.pages[matches.second[block]]).indices] = True
    is_rare = (index.stands_alone | on_matches) & (index.value_pages <= PAGES_A_SITE * index.value_sites)
    return np.asarray((index.value_sites > 1) & (index.in_titles | is_rare))


def search(index: CodeIndex, frontier: Frontier, iteration: int) -> SearchResult:
    """Admits sources by the paper's rule. If that runs dry, any match will do, and then the reserve."""
    sizes = np.bincount(index.page_sources, minlength=int(index.column_sources.max(initial=-1)) + 1)
    is_reached = mask(frontier.reached, len(sizes))
    is_tried = mask(frontier.tried, len(index.column_labels))
    has_label = np.array([label in frontier.labels for label in index.column_labels], bool)
    is_hit = np.zeros(len(is_tried), bool)
    trickle = TRICKLE * len(frontier.tried) if len(frontier.tried) >= LARGE_SEARCH else 0
    for query, is_strict in _queries(index, frontier, iteration):
        matches = np.bincount(index.page_sources, index.pages @ query > 0, len(sizes))
        is_admitted = is_reached | (matches >= np.minimum(ENOUGH_PAGES, ENOUGH_SHARE * sizes)) | (not is_strict)
        is_hit |= ((index.columns @ query > 0) | has_label) & is_admitted[index.column_sources] & ~is_tried
        if is_hit.sum() > trickle:
            break
    numbers, columns = np.flatnonzero(is_hit), defaultdict[int, list[int]](list)
    sources = index.column_sources[numbers]
    within = numbers - np.searchsorted(index.column_sources, sources)
    for source, column in zip(sources.tolist(), within.tolist(), strict=True):
        columns[source].append(column)
    return SearchResult(dict(columns), numbers.tolist(), frozenset(columns.keys() - frontier.reached.keys()))


def _queries(index: CodeIndex, frontier: Frontier, iteration: int) -> Iterator[tuple[Mask, bool]]:
    """The values to look for in each attempt, and whether a source needs enough matches."""

    def query(keys: Indexes) -> Mask:
        return places_among(np.sort(keys), index.keys) >= 0

    if len(head := frontier.known[: HEAD_IDENTIFIERS * 4 ** (iteration - 1)]) < len(frontier.known):
        yield query(head), True
    yield (known := query(frontier.known)), True
    yield known, False
    yield query(frontier.reserve), False
