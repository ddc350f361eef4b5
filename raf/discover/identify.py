"""Says which identifiers each page has, from what the loop found."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from raf.discover.classify import Classifier, Extracted, IdentifierPlace, identifier_places, reporting_order
from raf.discover.extractors import Extractor, SharedCodes
from raf.discover.identified import IdentifiedPage
from raf.discover.loop import Discovery
from raf.discover.model_names import ModelNames
from raf.discover.non_products import find_non_products
from raf.discover.own_numbers import learn_gtin_aliases, own_gtins, own_parts
from raf.discover.survey import SurveyedSource
from raf.page.model import PageRef
from raf.page.places import Place
from raf.page.sources import TitleTemplate


class KnownSource(Struct, frozen=True, array_like=True):
    """What the loop learnt about a source."""

    category: str
    is_records: bool
    title_template: TitleTemplate
    places: list[IdentifierPlace]
    tried: frozenset[Place]
    """The places of all its extractors, believed or not."""


class IdentifierRules(Struct, frozen=True):
    """What a crawl teaches about its identifiers."""

    sources: dict[str, list[KnownSource]]
    """By site."""
    trusted_labels: frozenset[str]
    shared_codes: SharedCodes
    classifier: Classifier
    model_names: ModelNames
    gtin_aliases: dict[str, str]
    ruled_out: frozenset[str] = frozenset()
    """The values that reviewers have called no identifiers."""

    def complete(self, page: IdentifiedPage) -> IdentifiedPage:
        """A classified page with its `model_name`, `gtins` and `parts`."""
        if not page.identifiers:
            return page
        gtins, parts = own_gtins(page, self.gtin_aliases), own_parts(page)
        return replace(page, model_name=self.model_names.name_of(page), gtins=gtins, parts=parts)


def identify_pages(discovery: Discovery, not_identifiers: frozenset[str] = frozenset()) -> list[IdentifiedPage]:
    """Every page, in the order of the sources. `not_identifiers` are values that reviewers have ruled out."""
    return identify_and_learn(discovery, not_identifiers)[0]


def identify_and_learn(
    discovery: Discovery, not_identifiers: frozenset[str]
) -> tuple[list[IdentifiedPage], IdentifierRules]:
    """The pages of `identify_pages`, and the rules that they were identified by, which serve for new pages too."""
    places = sorted(identifier_places(discovery), key=lambda pair: reporting_order(pair[0]))
    classifier = Classifier.learn(places, discovery.filtered.rejected | not_identifiers)
    by_source: dict[int, list[tuple[IdentifierPlace, Extractor]]] = defaultdict(list)
    for place, extractor in places:
        by_source[extractor.source].append((place, extractor))
    pages = [
        classifier.classify(page, extracted)
        for number, source in enumerate(discovery.sources)
        for page, extracted in zip(bare_pages(source, number), _extracted(source, by_source[number]), strict=True)
    ]
    for number in find_non_products(pages):
        pages[number] = replace(pages[number], is_product=False, identifiers=(), stock_numbers=())
    rules = IdentifierRules(
        _known_sources(discovery, by_source),
        discovery.filtered.labels,
        discovery.shared_codes,
        classifier,
        ModelNames.learn(pages),
        learn_gtin_aliases(pages),
        not_identifiers,
    )
    for page in pages:  # In place, as a second list of a large crawl's pages would take much memory.
        pages[page.number] = rules.complete(page)
    return pages, rules


def bare_pages(source: SurveyedSource, number: int) -> Iterator[IdentifiedPage]:
    """The pages of the source with this number, as yet without identifiers."""
    site = source.site
    for index, (page, reading) in enumerate(zip(source.pages, source.readings, strict=True), source.first_page):
        yield IdentifiedPage(index, number, site, PageRef(site, page.key), source.is_records, page, reading)


def _known_sources(
    discovery: Discovery, places: Mapping[int, Sequence[tuple[IdentifierPlace, Extractor]]]
) -> dict[str, list[KnownSource]]:
    tried: dict[int, set[Place]] = defaultdict(set)
    for extractor in discovery.extractors:
        tried[extractor.source].add(extractor.place)
    known: dict[str, list[KnownSource]] = {}
    for number, source in enumerate(discovery.sources):
        own = [place for place, _ in places[number]]
        known.setdefault(source.site, []).append(
            KnownSource(source.category, source.is_records, source.title_template, own, frozenset(tried[number]))
        )
    return known


def _extracted(source: SurveyedSource, places: Sequence[tuple[IdentifierPlace, Extractor]]) -> list[list[Extracted]]:
    """For each page of the source."""
    by_page: list[list[Extracted]] = [[] for _ in source.pages]
    for place, extractor in places:
        for page, value, text in zip(extractor.pages, extractor.values, extractor.texts, strict=True):
            by_page[page - source.first_page].append((place, value, text))
    return by_page
