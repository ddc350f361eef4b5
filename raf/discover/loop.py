"""The whole loop in one process, with no store. `raf.pipeline.loop` runs the same steps as separate stages."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from raf.discover.extractors import Extractor, Shared, extract, latest
from raf.discover.filtering import Verdict, filter_extractors, keep_all
from raf.discover.iteration import advance
from raf.discover.search import Found, Frontier, given_seeds, markup_seeds, repeated_seeds, search, start
from raf.discover.sightings import Sightings
from raf.discover.survey import Index, Sheet, make_index
from raf.discover.witness import Witness
from raf.offers.titles.codes import cell_codes


class Discovery(Struct, frozen=True):
    """What the loop hands to resolution."""

    sheets: Sequence[Sheet]
    extractors: list[Extractor]
    verdict: Verdict
    reached: dict[int, int]


def seed(sheets: Sequence[Sheet], typed_seeds: Sequence[str]) -> tuple[Index, Frontier]:
    given, marked_up = given_seeds(typed_seeds), markup_seeds(sheets)
    index = make_index(sheets, frozenset([*given, *marked_up]))
    return index, start(index, given, marked_up, repeated_seeds(index))


def extract_sources(sheets: Mapping[int, Sheet], found: Found, index: Index, shared: Shared) -> list[Extractor]:
    """The extractors for what the search found in these sheets."""
    extractors = []
    for number in sorted(sheets.keys() & found.columns.keys()):
        sheet, first = sheets[number], int(index.column_sources.searchsorted(number))
        hit = {sheet.source.columns[column - first].place for column in found.columns[number]}
        extractors += extract(sheet, number, hit, shared, is_new=number in found.admitted)
    return extractors


def discover(
    sheets: Sequence[Sheet], typed_seeds: Sequence[str] = (), *, iterations: int | None = None, filtered: bool = True
) -> Discovery:
    """Run the loop to its end. The keyword arguments cut parts of it out, to measure what they add."""
    index, frontier = seed(sheets, typed_seeds)
    witness, shared = Witness(sheets), Shared.of(index)
    extractors: list[Extractor] = []
    verdict, number = keep_all([]), 0
    while number != iterations and (found := search(index, frontier, number := number + 1)).columns:
        extractors = latest([extractors, extract_sources(dict(enumerate(sheets)), found, index, shared)])
        verdict = filter_extractors(extractors, Sightings(extractors), witness) if filtered else keep_all(extractors)
        frontier = advance(frontier, found, verdict, number)
    cell_codes.cache_clear()
    return Discovery(sheets, extractors, verdict, frontier.reached)
