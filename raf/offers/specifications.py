"""Which of a source's layouts hold specifications, and which hold menus, offers, reviews or the shop's address."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from raf.offers.layouts import Layout, Pair, possible_layouts, read_pair
from raf.offers.printed_prices import MAX_LABEL_LENGTH
from raf.page.model import Regions
from raf.values.money import find_money
from raf.wrappers.text import COLONS, SEPARATORS, has_digit, name_words

MIN_BLOCK = 3
"""Specifications come in blocks. A pair or two on their own are a stock number or a delivery time."""
LONG_BLOCK = 10
"""So many rows are a specification, even where no other page bears them out."""
LONG_EXPLICIT_BLOCK = 5
"""The same, for a table, a definition list or names with colons."""
MIN_PAGES_TO_COMPARE = 3
MIN_VARYING = 0.15
"""The share of pairs that are not on every page. Similar products have most of their specification in common."""
MAX_NAME_WORDS = 5

_TABULAR = re.compile(r"/(?:td|th|dt)\b")
_HEADING_OR_CONTROL = re.compile(r"/(?:h[1-3]|option|button|title)\b")
_PAGE_FURNITURE = frozenset(
    "footer nav navigation navbar menu cookie cookies consent cart basket shipping delivery versand payment "  # noqa: SIM905
    "review reviews rating ratings breadcrumb contact newsletter login currency share sharing social"
    " testimonial testimonials comment comments sizeguide sizechart sizing".split()
)
_is_size_chart_path = re.compile(r"(?i)size[ _-]?(?:chart|guide|table)|fit[ _-]?guide").search
_is_prompt = re.compile(
    r"(?i)(?:please |first )?(?:select|choose)\b.{0,3}(?:\.\.\.|…| an? | colou?r| size)|bitte (?:aus)?wählen"
).match
_is_quote = re.compile(r"[\"“„«「『].{20}").match
_is_about_reviews = re.compile(r"(?i)review|rezension|bewertung|\?$").search
_SIZE = r"(?:\d{1,3}(?:[.,]\d)?[A-Z]?|X{0,3}[SML])"
_is_row_of_sizes = re.compile(rf"{_SIZE}(?:,? {_SIZE}){{2,}}").fullmatch
_is_instruction = re.compile(r"(?i)\bmeasure[d]? (?:around|from|the|across|your)\b|\bmessen sie\b").search
_ABOUT_THE_OFFER = re.compile(
    r"shipping(?! weight| dim)|deliver|in stock|availab|payment|contact|\btel\b|e-mail|quantity:"
    r"|versand(?!gew)|liefer(?!umfang)|lager(?!temp|ung)|verfügbar|werktag|business day|zahlung"
    r"|hotline|firmenname|stra(?:ss|ß)e|servicezeit|kontakt|abholung|livraison|envío|spedizione|levertijd"
)
_OFFER_NAMES = frozenset(
    "shipping,ships to,delivery,returns,payments,item location,availability,versand,versand nach,versandkosten,"  # noqa: SIM905
    "lieferung,lieferzeit,rücknahmen,zahlungen,standort,artikelstandort,verfügbarkeit,artikelanzahl,stückzahl".split(
        ","
    )
)
_FORMS = ("line", "row", "colon", "list")


class _Seen(NamedTuple):
    """A pair on a sampled page."""

    page: int
    pair: Pair
    block: int
    """The number of pairs in the unbroken run that it belongs to."""
    is_link: bool
    fills_cell: bool
    """The name has its cell to itself. Where it has not, the layout may have taken a whole row for the cell."""


def learn_layouts(pages: Sequence[Regions]) -> tuple[Layout, ...]:
    seen: defaultdict[Layout, list[_Seen]] = defaultdict(list)
    for number, found in enumerate(_pairs_by_layout(pages)):
        blocks = _block_sizes(pages[number], found)
        for layout, pairs in found.items():
            seen[layout] += [_see(pages[number], number, layout, p, blocks[layout, p.start]) for p in pairs]
    kept = [layout for layout in seen if _holds_specifications(layout, seen[layout])]
    kept.sort(key=lambda layout: (_strength(layout, seen[layout]), layout))
    return tuple(sorted(_without_shifted({layout.path: layout for layout in kept}.values(), seen)))


def is_specification(name: str, value: str) -> bool:
    """Marketplaces put the terms of sale into the same table as the product's specification."""
    return name.lower() not in _OFFER_NAMES and not _is_prompt(value)


def _see(regions: Regions, page: int, layout: Layout, pair: Pair, block: int) -> _Seen:
    after = pair.start + 1
    fills_cell = (
        layout.form == "line"
        or regions.forks[after] <= regions.depths[pair.start] - layout.lift
        or regions.texts[after] in COLONS
    )
    return _Seen(page, pair, block, regions.in_link[pair.stop - 1], fills_cell)


def _without_shifted(layouts: Iterable[Layout], seen: Mapping[Layout, list[_Seen]]) -> Iterator[Layout]:
    """In a flat list each value also stands before the next name. That reading has one pair fewer on each page."""
    values: set[tuple[int, int]] = set()
    for layout in sorted(layouts, key=lambda layout: (-len(seen[layout]), seen[layout][0].pair.start, layout)):
        if 2 * sum((s.page, s.pair.start) in values for s in seen[layout]) < len(seen[layout]):
            values |= {(s.page, s.pair.start + 1) for s in seen[layout] if s.pair.stop == s.pair.start + 2}
            yield layout


def _strength(layout: Layout, seen: list[_Seen]) -> tuple[int, int]:
    """A path has one layout: the one with the most pairs. Colons inside values can fake lines, so lines lose ties."""
    return sum(1 if s.fills_cell else -1 for s in seen), _FORMS.index(layout.form)


def _pairs_by_layout(pages: Sequence[Regions]) -> Iterator[dict[Layout, list[Pair]]]:
    by_path: defaultdict[str, list[Layout]] = defaultdict(list)
    for layout in sorted({layout for regions in pages for layout in possible_layouts(regions)}):
        is_furniture = not _PAGE_FURNITURE.isdisjoint(name_words(layout.path)) or _is_size_chart_path(layout.path)
        if not is_furniture and not _HEADING_OR_CONTROL.search(layout.path):
            by_path[layout.path].append(layout)
    for regions in pages:
        found: defaultdict[Layout, list[Pair]] = defaultdict(list)
        for index, path in enumerate(regions.paths):
            for layout in by_path.get(path, ()):
                if pair := read_pair(layout, regions, index):
                    found[layout].append(pair)
        yield found


def _block_sizes(regions: Regions, found: dict[Layout, list[Pair]]) -> dict[tuple[Layout, int], int]:
    """A block's rows have one form, tag and depth. Their paths may differ, as odd and even rows' do."""
    alike: defaultdict[tuple[object, ...], list[tuple[Pair, Layout]]] = defaultdict(list)
    for layout, pairs in found.items():
        tag = re.split("[.#]", layout.path.rpartition("/")[2])[0]
        for pair in pairs:
            alike[layout.form, layout.lift, tag, regions.depths[pair.start]].append((pair, layout))
    sizes: dict[tuple[Layout, int], int] = {}
    for rows in alike.values():
        rows.sort()
        # One region between two rows is a subheading, or a name without a value.
        breaks = [i for i in range(1, len(rows)) if rows[i][0].start > rows[i - 1][0].stop + 1]
        for start, stop in pairwise([0, *breaks, len(rows)]):
            sizes |= {(layout, pair.start): stop - start for pair, layout in rows[start:stop]}
    return sizes


def _holds_specifications(layout: Layout, seen: list[_Seen]) -> bool:
    block = sorted(s.block for s in seen)[len(seen) * 3 // 4]
    if block < MIN_BLOCK or not _looks_like_pairs(seen):
        return False
    is_explicit = layout.form in ("colon", "line") or _is_tabular(layout)
    is_long = block >= (LONG_EXPLICIT_BLOCK if is_explicit else LONG_BLOCK)
    pages = len({s.page for s in seen})
    pairs = Counter((s.pair.name, s.pair.value) for s in seen)
    varies = pages == 1 or sum(n for n in pairs.values() if n < 0.8 * pages) >= MIN_VARYING * len(seen)
    if pages < MIN_PAGES_TO_COMPARE:
        return varies and is_long
    names_recur = 2 * sum(n for n in Counter(s.pair.name for s in seen).values() if n > 1) >= len(seen)
    return varies and (names_recur or (is_explicit and is_long))


def _is_tabular(layout: Layout) -> bool:
    """Whether the name's own cell is a table's or a definition list's, and not just somewhere inside one."""
    steps = layout.path.split("/")
    return 0 < layout.lift < len(steps) and bool(_TABULAR.match("/" + steps[-layout.lift]))


def _looks_like_pairs(seen: list[_Seen]) -> bool:
    """Names are short, wordy and said once; values are not mostly links, prices or whole sections."""
    most = len(seen) / 2
    return (
        len({(s.page, s.pair.name) for s in seen}) > 0.7 * len({(s.page, s.pair.name, s.pair.value) for s in seen})
        and sum(s.fills_cell for s in seen) > most
        and sum(s.pair.name[0].isalpha() and not has_digit(s.pair.name) for s in seen) > 0.8 * most
        and sum(bool(s.pair.value.strip(SEPARATORS)) for s in seen) > most
        and median(s.pair.name.count(" ") + 1 for s in seen) < MAX_NAME_WORDS
        and median(s.pair.stop - s.pair.start for s in seen) <= 4
        and median(len(s.pair.value) for s in seen) <= 100
        and (sum(s.is_link for s in seen) <= most or all(s.pair.stop - s.pair.start <= 2 for s in seen))
        and sum(bool(_ABOUT_THE_OFFER.search(f"{s.pair.name} {s.pair.value[:40]}".lower())) for s in seen) < 0.8 * most
        and sum(_is_from_chart_or_review(s.pair) for s in seen) < len(seen) / 3
        and sum(_is_price(s.pair.value) for s in seen[:20]) < min(len(seen), 20) / 3
    )


def _is_from_chart_or_review(pair: Pair) -> bool:
    is_chart = (
        _is_row_of_sizes(pair.value) or _is_instruction(pair.value) or (len(pair.name) == 1 and pair.name.isascii())
    )
    return bool(is_chart or _is_quote(pair.value) or _is_about_reviews(pair.name))


def _is_price(value: str) -> bool:
    return bool(find_money(value[:MAX_LABEL_LENGTH]))
