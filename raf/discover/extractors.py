"""Extractors: inferred where the search hit, validated, and applied to the whole source (section 3)."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from math import log
from operator import itemgetter

import numpy as np
from msgspec import Struct

from raf.arrays import Mask
from raf.discover.cell_codes import PossibleCodes, holds_gtins, is_one_code, names_gtins
from raf.discover.chance import Chance, chance_of
from raf.discover.measures import why_a_measure
from raf.discover.survey import CodeIndex, SurveyedSource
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


class Extractor(Struct, frozen=True, array_like=True, gc=False):
    """An extractor with what it selects."""

    source: int
    place: Place
    xpath: str
    coverage: float
    flaw: str
    """Why validation refused it. Empty for a valid one."""
    is_unique: bool
    """Most pages have a value of their own here, as with stock numbers."""
    is_field: bool
    """The place holds a code and nothing else, unlike a title, an address or a sentence."""
    chance: Chance
    pages: list[int]
    """Numbered through all sources, once for each identifier."""
    values: list[str]
    texts: list[str]
    discarded: list[str]
    """Codes that other sites print, but that lost to another code of their region."""
    are_gtins: bool = False
    """Its cells are read as GTINs, in the short spellings too."""
    template_values: frozenset[str] = frozenset()
    """Values that most pages have here, whatever product they show. They are not among `values`."""


class SharedCodes(Struct, frozen=True):
    """The codes that several sites print, with the number of pages that have each.

    Only these compete for the highest idScore: the rarest token of all is usually a stock number or a typo.
    """

    alone: dict[str, int]
    in_titles: dict[str, int]
    pages: int

    @staticmethod
    def of(index: CodeIndex) -> "SharedCodes":
        def counts(chosen: Mask) -> dict[str, int]:
            numbers = np.flatnonzero(chosen & (index.value_sites > 1))
            return dict(zip([index.values[n] for n in numbers], index.value_pages[numbers].tolist(), strict=True))

        return SharedCodes(counts(index.stands_alone), counts(index.in_titles), len(index.page_sources))


def extractor_key(source_key: str, place: Place) -> str:
    return f"{source_key} {place.key}"


def id_score(pages_with_token: int, pages: int) -> float:
    """Equation 1."""
    return log(pages / pages_with_token)


def select_identifier(codes: Iterable[Code], pages_with: Mapping[str, int], pages: int) -> Code | None:
    """The code with the highest idScore among those in `pages_with`."""
    known = [code for code in codes if code.value in pages_with]
    return max(known, key=lambda code: id_score(pages_with[code.value], pages), default=None)


def extract(
    source: SurveyedSource, number: int, hit: Collection[Place], shared: SharedCodes, *, is_new: bool
) -> list[Extractor]:
    """One for each place that the search hit. A new source also gets those of titles, GTINs and stock numbers."""
    size = len(source.pages)
    page_numbers = list(range(source.first_page, source.first_page + size))

    def is_standard(column: Column) -> bool:
        is_stock = bool(column.place.label) and _could_be_stock_numbers(len(set(column.texts)), len(column.texts), size)
        return is_stock or column.place.kind == "title" or names_gtins(column.place)

    columns = [column for column in source.columns if column.place in hit or (is_new and is_standard(column))]
    return [_apply(source, number, column, shared, page_numbers) for column in columns]


def latest(rounds: Iterable[Iterable[Extractor]]) -> list[Extractor]:
    """One extractor for each place of each source, in that order."""
    by_place = {(extractor.source, extractor.place): extractor for extractors in rounds for extractor in extractors}
    return [by_place[key] for key in sorted(by_place)]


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
    if place.kind == "title" or whole.value in shared.alone or is_one_code(whole.text) or _has_colour(whole):
        return whole, bool(has_digit(whole.value))
    code = select_identifier(entry[1:], shared.in_titles, shared.pages)
    return code or whole, code is not None


def _apply(
    source: SurveyedSource, number: int, column: Column, shared: SharedCodes, page_numbers: list[int]
) -> Extractor:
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
                    discarded.update(other.value for other in entry if other.value in shared.alone and other != code)
    template = _template_values(source, list(selected))
    is_field = column.place.kind not in ("title", "url") and whole >= FIELD_SHARE * len(selected)
    kept = {key: text for key, text in selected.items() if key[1] not in template and (is_field or key not in prose)}
    pages, values = [page for page, _ in kept], [value for _, value in kept]
    size, covered = len(source.pages), len(set(pages))
    return Extractor(
        source=number,
        place=column.place,
        xpath=column.xpath or column.place.xpath,
        coverage=covered / size,
        flaw=_flaw(source, column, pages, values, len(prose) / len(selected) if selected else 0.0),
        is_unique=_could_be_stock_numbers(len(set(values)), covered, size),
        is_field=is_field,
        chance=chance_of(column.place, values),
        pages=[page_numbers[page] for page in pages],
        values=values,
        texts=list(kept.values()),
        discarded=sorted(discarded),
        are_gtins=holds_gtins(column),
        template_values=frozenset(template),
    )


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
