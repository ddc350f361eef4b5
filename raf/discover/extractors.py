"""Extractors: inferred where the search hit, validated, and applied to the whole source (section 3)."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from math import log
from operator import itemgetter

from msgspec import Struct

from raf.arrays import Mask
from raf.discover.cell_codes import PossibleCodes, holds_gtins, is_one_code, names_gtins
from raf.discover.chance import Chance, chance_of
from raf.discover.code_index import CodeIndex
from raf.discover.measures import why_a_measure
from raf.discover.model_names import is_name
from raf.discover.survey import SurveyedSource
from raf.keys import TextCounts
from raf.offers.titles.codes import Code
from raf.page.places import Place
from raf.page.sources import Column
from raf.values.gtin import is_gtin, names_a_trade_item
from raf.values.numbers import is_padded
from raf.values.tokens import fold, has_digit
from raf.values.words import COLOURS, TARGET_MARKS, TARGET_STEMS

LEAST_COVERAGE = 0.5
"""The paper's rule, for extractors that go by position. A label vouches for its value however few pages have it."""

TEMPLATE_SHARE = 0.5
TEMPLATE_PAGES = 3
"""A value on more than this share of the pages, and with this many different titles, is part of the template."""

STOCK_NUMBERS = 0.9
"""A column may hold the shop's own stock numbers if this share of its values are different."""

MOST_PROSE = 0.4
"""The share of a column's entries that may be words, such as `Does not apply`, and not codes."""

FIELD_SHARE = 0.7
"""Where this share of the entries is one code, an odd entry such as `L22 Blue` is an identifier too."""

UNIQUE_WITHIN = 0.5
"""The paper allows no duplicates, but marketplaces list one product hundreds of times. So a value may repeat, but
this share of the pages must have a value that stands for their model alone."""

FIELD_PAGES, FIELD_SAMPLE = 10, 1000
"""At least so many of a field's values, and at most so many, show how often it repeats the model's name."""


class Extractor(Struct, frozen=True, array_like=True, gc=False):
    source: int
    place: Place
    coverage: float
    flaw: str
    """Why validation refused it. Empty for a valid one."""
    is_unique: bool
    """Most pages have a value of their own here, as with stock numbers."""
    is_field: bool
    """The place holds a code and nothing else, unlike a title, an address or a sentence."""
    chance: Chance
    size: int
    """How many values it selects."""
    is_distinct: bool
    """Few of them repeat."""
    share_of_names: float
    """How often it just repeats the model's name. 1 if it is no field, or too small to tell."""
    are_gtins: bool
    """Its cells are read as GTINs, in the short spellings too."""
    template_values: frozenset[str]
    """Values that most pages have here, whatever product they show. It does not select them."""

    @property
    def place_in_crawl(self) -> tuple[int, Place]:
        return self.source, self.place


class Extracted(Struct, frozen=True, array_like=True, gc=False):
    """An extractor with what it selects."""

    extractor: Extractor
    xpath: str
    pages: list[int]
    """Within the source, once for each identifier."""
    values: list[str]
    texts: list[str]
    discarded: list[str]
    """Codes that other sites print, but that lost to another code of their region."""


class SharedCodes(Struct, frozen=True):
    """The codes that several sites print, with the number of pages that have each.

    Only these compete for the highest idScore: the rarest token of all is usually a stock number or a typo.
    """

    alone: TextCounts
    in_titles: TextCounts
    pages: int

    @staticmethod
    def of(index: CodeIndex) -> "SharedCodes":
        def counts(chosen: Mask) -> TextCounts:
            is_counted = chosen & (index.value_sites > 1)
            return TextCounts(index.keys[is_counted], index.value_pages[is_counted])

        return SharedCodes(counts(index.stands_alone), counts(index.in_titles), len(index.page_sources))


def extractor_key(source_key: str, place: Place) -> str:
    return f"{source_key} {place.key}"


def id_score(pages_with_token: int, pages: int) -> float:
    """Equation 1."""
    return log(pages / pages_with_token)


def select_identifier(codes: Iterable[Code], pages_with: TextCounts | Mapping[str, int], pages: int) -> Code | None:
    """The code with the highest idScore among those in `pages_with`."""
    known = [code for code in codes if code.value in pages_with]
    return max(known, key=lambda code: id_score(pages_with[code.value], pages), default=None)


def columns_to_try(source: SurveyedSource, hit: Collection[int], *, is_new: bool) -> list[Column]:
    """Those that the search hit. A new source also gets those of titles, GTINs and stock numbers."""
    size = len(source.pages)

    def is_standard(column: Column) -> bool:
        is_stock = bool(column.place.label) and _could_be_stock_numbers(len(set(column.texts)), len(column.texts), size)
        return is_stock or column.place.kind == "title" or names_gtins(column.place)

    return [column for at, column in enumerate(source.columns) if at in hit or (is_new and is_standard(column))]


def _could_be_stock_numbers(distinct: int, covered: int, size: int) -> bool:
    return covered >= max(2, LEAST_COVERAGE * size) and distinct >= STOCK_NUMBERS * covered


def _has_colour(code: Code) -> bool:
    """Some makers spell out the colour in the part number: `VQ-7220 BLUE`."""
    return fold(code.text.partition(" ")[2]) in COLOURS


def select_code(entry: PossibleCodes, place: Place, shared: SharedCodes) -> tuple[Code | None, bool]:
    """An entry's identifier, and whether it reads like one. The entry as a whole comes before its tokens."""
    if place.kind == "url":
        return select_identifier(entry, shared.alone, shared.pages), True
    whole = entry[0]
    if place.kind == "title" or is_one_code(whole.text) or whole.value in shared.alone or _has_colour(whole):
        return whole, bool(has_digit(whole.value))
    code = select_identifier(entry[1:], shared.in_titles, shared.pages)
    return code or whole, code is not None


def extract(source: SurveyedSource, number: int, column: Column, shared: SharedCodes) -> Extracted:
    """Make an extractor of a column of the source with this number."""
    selected: dict[tuple[int, str], str] = {}
    discarded: set[str] = set()
    prose: set[tuple[int, str]] = set()
    whole = 0
    for page, entries in source.entries(column):
        for entry in entries:
            code, is_clear = select_code(entry, column.place, shared)
            if code and may_name_a_product(code.value):
                whole += is_clear and code is entry[0]
                if not is_clear:
                    prose.add((page, code.value))
                selected.setdefault((page, code.value), code.text)
                if len(entry) > 1:
                    discarded.update(other.value for other in entry if other != code and other.value in shared.alone)
    template = _template_values(source, list(selected))
    is_field = column.place.kind not in ("title", "url") and whole >= FIELD_SHARE * len(selected)
    kept = {key: text for key, text in selected.items() if key[1] not in template and (is_field or key not in prose)}
    pages, values = [page for page, _ in kept], [value for _, value in kept]
    size, covered, different = len(source.pages), len(set(pages)), len(set(values))
    extractor = Extractor(
        source=number,
        place=column.place,
        coverage=covered / size,
        flaw=_flaw(source, column, pages, values, len(prose) / len(selected) if selected else 0.0),
        is_unique=_could_be_stock_numbers(different, covered, size),
        is_field=is_field,
        chance=chance_of(column.place, values),
        size=len(values),
        is_distinct=different >= STOCK_NUMBERS * len(values),
        share_of_names=_share_of_names(source, kept) if is_field else 1.0,
        are_gtins=holds_gtins(column),
        template_values=frozenset(template),
    )
    return Extracted(extractor, column.xpath or column.place.xpath, pages, values, [*kept.values()], sorted(discarded))


def _share_of_names(source: SurveyedSource, selected: Mapping[tuple[int, str], str]) -> float:
    sample = ((value, text, source.readings[page]) for (page, value), text in islice(selected.items(), FIELD_SAMPLE))
    are_names = [is_name(value, text, reading) for value, text, reading in sample if reading.name]
    return sum(are_names) / len(are_names) if len(are_names) >= FIELD_PAGES else 1.0


@lru_cache(maxsize=1 << 14)
def may_name_a_product(value: str) -> bool:
    if is_padded(value):
        return False
    if is_gtin(value):
        return names_a_trade_item(value)
    return len(value) < 4 or (len(set(value)) > 1 and value not in "01234567890")


def _template_values(source: SurveyedSource, selected: Sequence[tuple[int, str]]) -> set[str]:
    """Values that most pages have, whatever product they show."""
    counts = Counter(map(itemgetter(1), selected))
    size = len(source.pages)
    template = set()
    for value in [value for value, count in counts.items() if count > max(1, TEMPLATE_SHARE * size)]:
        pages = [page for page, other in selected if other == value]
        products = {_model_of(source, page) for page in pages}
        if len(products) >= min(TEMPLATE_PAGES, size):
            template.add(value)
    return template


def _flaw(source: SurveyedSource, column: Column, pages: list[int], values: list[str], prose: float) -> str:
    if not values:
        return "no value could identify a product"
    if column.place.kind == "title":
        return ""
    label = column.place.label.upper().split()
    if any(word in TARGET_MARKS or word.startswith(TARGET_STEMS) for word in label):
        return "its label says what the product goes with"
    if reason := why_a_measure(column, values, len(set(pages)) / len(source.pages)):
        return reason
    if column.place.kind == "path" and len(set(column.pages)) < LEAST_COVERAGE * len(source.readings):
        return "empty on most pages"
    if column.place.kind == "path" and len(set(pages)) < LEAST_COVERAGE * len(source.readings) / 2:
        return "the same value on most pages"
    if prose > MOST_PROSE:
        return "its values are words, not codes"
    if _distinctness(source, pages, values) < UNIQUE_WITHIN:
        return "the same values on different products"
    return ""


def _model_of(source: SurveyedSource, page: int) -> str:
    """Equal for pages that seem to show one model. Pages without a title do not."""
    return source.readings[page].name or source.pages[page].title or source.pages[page].key


def _distinctness(source: SurveyedSource, pages: list[int], values: list[str]) -> float:
    """The chance that the next page with a page's value shows the same model, or that there is no such page."""
    counts = Counter(values)
    models = Counter(
        (value, _model_of(source, page)) for page, value in zip(pages, values, strict=True) if counts[value] > 1
    )
    same = sum(count * (count - 1) / (counts[value] - 1) for (value, _), count in models.items())
    return (len(values) - models.total() + same) / len(values)
