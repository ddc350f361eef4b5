"""Seeds, and the search that turns known identifiers into sources to extract from (section 5)."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from msgspec import Struct

from raf.arrays import Mask, mask
from raf.discover.survey import CodeIndex, SurveyedSource
from raf.discover.title_matches import TitleMatches
from raf.values.gtin import any_gtin
from raf.values.tokens import normalise_identifier

HEAD_IDENTIFIERS = 1000
"""How many identifiers the first search takes. Each later one takes four times more, so large crawls end soon too."""

ENOUGH_PAGES = 100
ENOUGH_SHARE = 0.1
"""The paper's rule: a source is admitted when this many of its pages match, or this share of them."""

PAGES_A_SITE = 3
"""A repeated code is a seed if it is on no more pages than this for each site. More is a feature."""


class Frontier(Struct, frozen=True):
    """What the loop knows when an iteration starts."""

    known: list[str]
    """The seeds and the identifiers found, the most widespread first."""
    labels: frozenset[str] = frozenset()
    """Labels that introduce identifiers on the sites reached."""
    tried: frozenset[int] = frozenset()
    """The columns that have been made extractors."""
    reached: dict[int, int] = {}
    """The iteration that admitted each source."""
    reserve: tuple[str, ...] = ()
    """Seeds for when the search runs dry."""


class SearchResult(Struct, frozen=True):
    """The result of a search."""

    columns: dict[int, list[int]]
    """For each source with something new, the columns to infer extractors for."""
    admitted: frozenset[int] = frozenset()
    """Those of these sources that are reached for the first time."""


def given_seeds(typed: Iterable[str]) -> list[str]:
    """A typed number may be a part number or a short spelling of a GTIN, so both are looked for."""
    values = [normalise_identifier(text) for text in typed]
    return list(dict.fromkeys([*values, *filter(None, map(any_gtin, values))]))


def markup_seeds(sources: Sequence[SurveyedSource]) -> list[str]:
    columns = ((source, column) for source in sources for column in source.columns if column.place.kind == "markup")
    values = {
        entry[0].value for source, column in columns for _, entries in source.entries(column) for entry in entries
    }
    return sorted(values)


def repeated_seeds(index: CodeIndex, matches: TitleMatches) -> list[str]:
    """Codes that several sites print: the ones that titles name, and others if they are rare within each site.

    A code with spaces in it counts only if two pages with matching titles both print it.
    """
    on_matches = index.pages[matches.first].multiply(index.pages[matches.second]).sum(axis=0) > 0
    is_rare = (index.stands_alone | on_matches) & (index.value_pages <= PAGES_A_SITE * index.value_sites)
    return [index.values[number] for number in np.flatnonzero((index.value_sites > 1) & (index.in_titles | is_rare))]


def start(index: CodeIndex, given: Sequence[str], marked_up: Sequence[str], repeated: Sequence[str]) -> Frontier:
    """The user's seeds and the markup come first. With seeds given, what the crawl repeats is not used at all."""
    sites = dict(zip(index.values, index.value_sites.tolist(), strict=True))

    def head_first(values: Iterable[str]) -> list[str]:
        return sorted(sorted(filter(sites.__contains__, values)), key=sites.__getitem__, reverse=True)

    if given or marked_up:
        return Frontier(head_first({*given, *marked_up}), reserve=() if given else tuple(head_first(repeated)))
    ordered = head_first(repeated)
    return Frontier(ordered[:HEAD_IDENTIFIERS], reserve=tuple(ordered[HEAD_IDENTIFIERS:]))


def search(index: CodeIndex, frontier: Frontier, iteration: int) -> SearchResult:
    """Admits sources by the paper's rule. If that finds nothing new, any match will do, and then the reserve."""
    sizes = np.bincount(index.page_sources, minlength=int(index.column_sources.max(initial=-1)) + 1)
    is_reached = mask(frontier.reached, len(sizes))
    is_tried = mask(frontier.tried, len(index.column_labels))
    has_label = np.array([label in frontier.labels for label in index.column_labels], bool)
    for query, is_strict in _queries(index, frontier, iteration):
        matches = np.bincount(index.page_sources, index.pages @ query > 0, len(sizes))
        is_admitted = is_reached | (matches >= np.minimum(ENOUGH_PAGES, ENOUGH_SHARE * sizes)) | (not is_strict)
        is_hit = ((index.columns @ query > 0) | has_label) & is_admitted[index.column_sources]
        columns: dict[int, list[int]] = {}
        for column in np.flatnonzero(is_hit & ~is_tried).tolist():
            columns.setdefault(int(index.column_sources[column]), []).append(column)
        if columns:
            return SearchResult(columns, frozenset(columns.keys() - frontier.reached.keys()))
    return SearchResult({})


def _queries(index: CodeIndex, frontier: Frontier, iteration: int) -> Iterator[tuple[Mask, bool]]:
    """The values to look for in each attempt, and whether a source needs enough matches."""

    def query(keywords: Iterable[str]) -> Mask:
        return np.fromiter(map(frozenset(keywords).__contains__, index.values), bool, len(index.values))

    if len(head := frontier.known[: HEAD_IDENTIFIERS * 4 ** (iteration - 1)]) < len(frontier.known):
        yield query(head), True
    yield (known := query(frontier.known)), True
    yield known, False
    yield query(frontier.reserve), False
