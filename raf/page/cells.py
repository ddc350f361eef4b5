"""The short texts of a page that may hold an identifier, each with its place."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice
from urllib.parse import unquote

from msgspec import Struct

from raf.page.model import Page
from raf.page.places import Place
from raf.values.gtin import printed_gtin
from raf.values.numbers import with_plain_codes
from raf.values.tokens import TOKEN, UNITS, fold, has_digit, is_quantity

LONGEST_CELL = 120
"""Room for a handful of identifiers and their labels. Longer texts are prose."""

LONGEST_LABEL = 40
MOST_WORDS = 4
"""As in `EOS 5D Mark II`."""

LIST_LENGTH = 3
"""This many different values with one label and one path belong to a list of other products."""

MOST_CELLS = 200
"""Bounds the work that one page can cause."""

_IDENTIFYING_PROPERTY = re.compile(r"gtin\d*|isbn|mpn|sku|productID|model")
_is_layout_meta = re.compile(
    r"(?i)viewport|verif|token|csrf|color|image|url|price|time|date|generator|app|title"
).search
_STANDARD = r"(?i:\b(?:ISBN|EAN|GTIN|UPC)(?:[- ]?(?:8|1[0-4]))?\b)"
_is_standard = re.compile(rf"{_STANDARD}\W*").fullmatch
_label_end = re.compile(rf"{_STANDARD}(?: ?[:：]|(?= \d))|(?<![\d ]) ?[:：]| #|(?<=[^\W\d]{{2}})\.?(?= \d{{5}})").search
_may_be_code = re.compile(r"[0-9]|^\W{0,2}[A-Z][A-Z/-]{4,}$").search
_is_amount = re.compile(r"[$€£¥%°\"²©]|\d ?[:x×] ?\d|\d [a-zµ]{1,3}\b|://|@").search
_tokens = re.compile(TOKEN).findall
split_list = re.compile(r"[,;|\n]\s*|\s/\s|\s(?:or|and|&)\s").split


class Cell(Struct, frozen=True, array_like=True, gc=False):
    place: Place
    text: str
    xpath: str = ""
    """For places that cannot give their own."""
    fallback: Place | None = None
    """The region's path, in case the text before it turns out to be no label."""


@lru_cache(maxsize=1 << 16)
def may_hold_identifier(text: str) -> bool:
    """A cheap first sieve. What is an identifier is decided later, by what other sites print."""
    if not _may_be_code(text) or _is_amount(text) or _is_standard(text):
        return False
    return any(map(_reads_like_a_code, split_list(with_plain_codes(fold(text)))))


def record_cells(page: Page, title_path: str | None) -> list[Cell]:
    regions = zip(page.regions.paths, page.regions.texts, strict=True)
    # `_is_cell`, spelt out: a call for each field would add 2% to a whole job on records.
    fields = {field: None for field in regions if len(field[1]) <= LONGEST_CELL and may_hold_identifier(field[1])}
    return [Cell(_field_place(path), text) for path, text in islice(fields, MOST_CELLS) if path != title_path]


def html_cells(page: Page) -> list[Cell]:
    """Links are passed over: their text is about the page that they lead to."""
    paths, texts, in_link = page.regions.paths, page.regions.texts, page.regions.in_link
    found: dict[tuple[str, str, str], dict[str, int]] = defaultdict(dict)
    short = [index for index, text in enumerate(texts) if len(text) <= LONGEST_CELL and not in_link[index]]
    for index in short:
        for label, value in _inline_pairs(texts[index]):
            if "/option" in paths[index]:  # A choice of sizes or colours.
                break
            if label:
                found["inline", label, paths[index]].setdefault(value, index)
            else:
                before = texts[index - 1] if index and _is_label(texts[index - 1]) else ""
                found["label" if before else "path", before, paths[index]].setdefault(value, index)
    single = [
        (kind, label, value, index)
        for (kind, label, _), values in found.items()
        if len(values) < LIST_LENGTH
        for value, index in values.items()
    ]
    return [_html_cell(page, *entry) for entry in single[:MOST_CELLS]]


def stated_cells(page: Page) -> Iterator[Cell]:
    """What the page tells machines: markup, meta tags and its address."""
    for value in page.markup.values[:MOST_CELLS]:
        is_wanted = value.additional or _IDENTIFYING_PROPERTY.fullmatch(value.name)
        if is_wanted and _is_cell(value.text):
            yield Cell(Place("markup", value.name), value.text, value.xpath)
    metas = [meta for meta in page.metas[:MOST_CELLS] if _is_cell(meta.content) and not _is_layout_meta(meta.name)]
    repeats = Counter(meta.name for meta in set(metas))  # As for each size that the page sells.
    for meta in metas:
        if repeats[meta.name] < LIST_LENGTH:
            yield Cell(Place("meta", f"{meta.attribute}={meta.name}"), meta.content)
    tail = unquote(page.url.split("/", 3)[-1]) if page.url.count("/") > 2 else ""
    if has_digit(tail):
        yield Cell(Place("url", ""), tail[-2 * LONGEST_CELL :])


def _is_cell(text: str) -> bool:
    return len(text) <= LONGEST_CELL and may_hold_identifier(text)


_field_place = lru_cache(maxsize=1 << 12)(partial(Place, "field"))


def _html_cell(page: Page, kind: str, label: str, value: str, index: int) -> Cell:
    paths, texts = page.regions.paths, page.regions.texts
    by_path = Place("path", paths[index], paths[:index].count(paths[index]))
    if kind == "inline":
        rank = sum([label in text for text in texts[:index]])
        return Cell(Place("inline", label, rank), value, fallback=by_path)
    if kind == "label":
        return Cell(Place("label", label, texts[: index - 1].count(label)), value, fallback=by_path)
    return Cell(by_path, value)


@lru_cache(maxsize=1 << 16)
def _inline_pairs(text: str) -> tuple[tuple[str, str], ...]:
    """The labels and values in `EAN: 4006381333931 | Part: X-100`. A bare value has an empty label."""
    pairs = []
    for part in text.split("|") if _may_be_code(text) else ():
        label, value = "", part
        words = part[: mark.end()].rpartition(", ")[2].lstrip(" ([") if (mark := _label_end(part)) else ""
        if mark and len(words) <= LONGEST_LABEL and words[:1].isalpha():
            label, value = words, part[mark.end() :]
        if may_hold_identifier(value := value.strip(" :：#-–()[]")):
            pairs.append((label, value))
    return tuple(pairs)


def _is_label(text: str) -> bool:
    return 1 < len(text) <= LONGEST_LABEL and not text[0].isdigit() and not may_hold_identifier(text)


def _reads_like_a_code(part: str) -> bool:
    tokens = _tokens(part)
    if not 0 < len(tokens) <= MOST_WORDS or any(token in UNITS for token in tokens[1:]):
        return False
    if len(tokens) == 1 and not has_digit(part):
        return len(part) > 4
    if all(token.isdigit() for token in tokens) or (part.endswith("X") and printed_gtin(part)):  # An ISBN-10.
        return sum(map(len, tokens)) > 3
    return any(has_digit(token) and not is_quantity(token) for token in tokens)
