"""The whole loop in one process, with no store. `raf.pipeline.loop` runs the same steps as separate stages."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from raf.discover.agreement import PageAgreement
from raf.discover.extractors import Extractor, SharedCodes, extract, latest
from raf.discover.filtering import FilterResult, filter_extractors, keep_all
from raf.discover.iteration import advance
from raf.discover.search import Frontier, SearchResult, given_seeds, markup_seeds, repeated_seeds, search, start
from raf.discover.sightings import Sightings
from raf.discover.survey import CodeIndex, SurveyedSource, make_index
from raf.offers.titles.codes import cell_codes


class Discovery(Struct, frozen=True):
    """What the loop hands to resolution."""

    sources: Sequence[SurveyedSource]
    extractors: list[Extractor]
    filtered: FilterResult
    reached: dict[int, int]


def seed(sources: Sequence[SurveyedSource], typed_seeds: Sequence[str]) -> tuple[CodeIndex, Frontier]:
    given, marked_up = given_seeds(typed_seeds), markup_seeds(sources)
    index = make_index(sources, frozenset([*given, *marked_up]))
    return index, start(index, given, marked_up, repeated_seeds(index))


def extract_sources(
    sources: Mapping[int, SurveyedSource], found: SearchResult, index: CodeIndex, shared: SharedCodes
) -> list[Extractor]:
    """The extractors for what the search found in these sources."""
    extractors = []
    for number in sorted(sources.keys() & found.columns.keys()):
        source, first = sources[number], int(index.column_sources.searchsorted(number))
        hit = {source.columns[column - first].place for column in found.columns[number]}
        extractors += extract(source, number, hit, shared, is_new=number in found.admitted)
    return extractors


def discover(
    sources: Sequence[SurveyedSource],
    typed_seeds: Sequence[str] = (),
    *,
    iterations: int | None = None,
    filtered: bool = True,
) -> Discovery:
    """Run the loop to its end. The keyword arguments cut parts of it out, to measure what they add."""
    index, frontier = seed(sources, typed_seeds)
    witness, shared = PageAgreement(sources), SharedCodes.of(index)
    extractors: list[Extractor] = []
    verdict, number = keep_all([]), 0
    while number != iterations and (found := search(index, frontier, number := number + 1)).columns:
        extractors = latest([extractors, extract_sources(dict(enumerate(sources)), found, index, shared)])
        verdict = filter_extractors(extractors, Sightings(extractors), witness) if filtered else keep_all(extractors)
        frontier = advance(frontier, found, verdict, number)
    cell_codes.cache_clear()
    return Discovery(sources, extractors, verdict, frontier.reached)
