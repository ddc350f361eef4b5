"""The identifiers of pages that the loop has not seen, found with what it learnt."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from raf.discover.cell_codes import names_gtins, read_cell
from raf.discover.classify import IdentifierPlace, PlacedValue, reporting_order
from raf.discover.extractors import extractor_key, may_name_a_product, select_code
from raf.discover.identified import IdentifiedPage
from raf.discover.identify import IdentifierRules, KnownSite, KnownSource
from raf.discover.non_products import Habits, mark_non_products, no_product
from raf.offers.titles.lexicon import Lexicon
from raf.offers.titles.reading import read_title
from raf.page.cells import Cell
from raf.page.places import Place
from raf.page.sources import TitleTemplate, group_sources, lone_source
from raf.page.summary import Summary
from raf.page.titles import TITLE
from raf.values.gtin import is_gtin

_UNKNOWN_SOURCE = KnownSource("", "", False, TitleTemplate())


class SavedKnowledge(Struct, frozen=True):
    lexicon: Lexicon
    rules: IdentifierRules
    sites: dict[str, KnownSite]


def identify_page(saved: SavedKnowledge, summary: Summary) -> IdentifiedPage:
    """A page by itself. `raf.discover.aliases` completes it."""
    page = _identify(saved, saved.sites.get(summary.site) or KnownSite([]), summary)
    is_doubtful = not (summary.is_record or page.stated)
    return no_product(page) if is_doubtful and (page.page.marked_as == "listing" or not page.page.title) else page


def identify_site_pages(saved: SavedKnowledge, site: KnownSite, summaries: Sequence[Summary]) -> list[IdentifiedPage]:
    """The new pages of a site. An error page that the site did not have before shows by its repeated title."""
    pages = [_identify(saved, site, summary) for summary in summaries]
    habits = Habits.learn(pages)
    if habits and site.habits:
        habits = replace(site.habits, repeated_titles=site.habits.repeated_titles | habits.repeated_titles)
    return mark_non_products(pages, habits, saved.rules.product_words)


def unlearnt_site(summaries: Sequence[Summary]) -> KnownSite:
    """From all pages of a site that the loop has not seen: its sources, with no extractor."""
    sources = group_sources(summaries)
    return KnownSite([KnownSource(own.key, own.category, own.is_records, own.title_template) for own in sources])


def _identify(saved: SavedKnowledge, site: KnownSite, summary: Summary) -> IdentifiedPage:
    """The page is read by the extractors of its site's likeliest source.

    In places that the loop has not tried, as on a new site, it believes the title, trusted labels and labelled GTINs.
    """
    rules, source = saved.rules, _likeliest_source(site, summary)
    shown = lone_source(summary, source.title_template).pages[0]
    reading = read_title(saved.lexicon, summary.site, shown.title, shown.brand)
    page = IdentifiedPage(source.key or summary.site, summary.site, summary.ref, summary.is_record, shown, reading)
    places = {known.place: known for known in source.places}
    extracted = [found for cell in summary.cells for found in _cell_values(rules, source, places, summary.site, cell)]
    if TITLE not in source.tried:
        places[TITLE] = IdentifierPlace(TITLE, extractor_key(summary.site, TITLE), is_global=True, is_field=False)
    if title := places.get(TITLE):
        extracted += [(title, code.value, code.text) for code in reading.codes if _is_usable(title, code.value)]
    extracted.sort(key=lambda found: (reporting_order(found[0]), found[0].place))
    return rules.classifier.classify(page, extracted)


def _likeliest_source(site: KnownSite, summary: Summary) -> KnownSource:
    """The one of the page's category, and then the one that knows most of its places."""
    places = {place for cell in summary.cells for place in (cell.place, cell.fallback)}
    return max(
        (source for source in site.sources if source.is_records == summary.is_record),
        key=lambda source: (source.category == summary.category, len(source.tried & places)),
        default=_UNKNOWN_SOURCE,
    )


def _cell_values(
    rules: IdentifierRules, source: KnownSource, places: Mapping[Place, IdentifierPlace], site: str, cell: Cell
) -> Iterator[PlacedValue]:
    if cell.place in source.tried:
        known = places.get(cell.place)
    else:
        known = places.get(cell.fallback or cell.place) or _untried_place(rules, site, cell)
    if known is None:
        return
    for entry in read_cell(known.place, cell.text, known.are_gtins):
        code, is_clear = select_code(entry, known.place, rules.shared_codes)
        is_known_field = known.is_field and known.place in places
        if code and (is_clear or is_known_field) and _is_usable(known, code.value):
            yield known, code.value, code.text


def _untried_place(rules: IdentifierRules, site: str, cell: Cell) -> IdentifierPlace | None:
    place, are_gtins = cell.place, names_gtins(cell.place)
    is_gtin_field = are_gtins and any(is_gtin(entry[0].value) for entry in read_cell(place, cell.text, are_gtins))
    if is_gtin_field or place.label in rules.trusted_labels:
        return IdentifierPlace(place, extractor_key(site, place), is_global=True, is_field=True, are_gtins=are_gtins)
    return None


def _is_usable(place: IdentifierPlace, value: str) -> bool:
    return may_name_a_product(value) and value not in place.template_values
