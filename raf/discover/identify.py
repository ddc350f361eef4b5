"""Says which identifiers each page has, from what the loop found."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from raf.discover.classify import Classifier, Extracted, IdentifierPlace, identifier_places, reporting_order
from raf.discover.extractors import Extractor
from raf.discover.identified import IdentifiedPage
from raf.discover.loop import Discovery
from raf.discover.model_names import ModelNames
from raf.discover.non_products import find_non_products
from raf.discover.own_numbers import learn_gtin_aliases, own_gtins, own_parts
from raf.discover.survey import SurveyedSource
from raf.page.model import PageRef


class IdentifierRules(Struct, frozen=True):
    """What a crawl teaches about its identifiers."""

    places: dict[str, list[IdentifierPlace]]
    """By the key of their source."""
    classifier: Classifier
    model_names: ModelNames
    gtin_aliases: dict[str, str]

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
        {source.key: [place for place, _ in by_source[number]] for number, source in enumerate(discovery.sources)},
        classifier,
        ModelNames.learn(pages),
        learn_gtin_aliases(pages),
    )
    for page in pages:  # In place, as a second list of a large crawl's pages would take much memory.
        pages[page.number] = rules.complete(page)
    return pages, rules


def bare_pages(source: SurveyedSource, number: int) -> Iterator[IdentifiedPage]:
    """The pages of the source with this number, as yet without identifiers."""
    site = source.site
    for index, (page, reading) in enumerate(zip(source.pages, source.readings, strict=True), source.first_page):
        yield IdentifiedPage(index, number, site, PageRef(site, page.key), source.is_records, page, reading)


def _extracted(source: SurveyedSource, places: Sequence[tuple[IdentifierPlace, Extractor]]) -> list[list[Extracted]]:
    """For each page of the source."""
    by_page: list[list[Extracted]] = [[] for _ in source.pages]
    for place, extractor in places:
        for page, value, text in zip(extractor.pages, extractor.values, extractor.texts, strict=True):
            by_page[page - source.first_page].append((place, value, text))
    return by_page
