"""Two offers side by side, with their differences marked."""

from collections.abc import Iterator
from typing import NamedTuple

from raf.offers.model import Offer
from raf.resolve.reasons import KINDS, printed_identifiers
from raf.resolve.result import PageLink
from raf.resolve.titles_apart import Word, marked_words
from raf.values.quantities import find_quantities
from raf.values.tokens import normalise_identifier

SPECIFICATIONS_SHOWN = 10
LONGEST_VALUE = 240
LONGEST_FACT = 60
"""A longer value is prose, which two shops are expected to word differently."""


class Line(NamedTuple):
    name: str
    values: tuple[str, str]
    differs: bool
    """Both have a value, and no spelling makes them one."""


class SideBySide(NamedTuple):
    links: tuple[PageLink, PageLink]
    titles: tuple[list[Word], list[Word]]
    lines: list[Line]


def side_by_side(links: tuple[PageLink, PageLink], offers: tuple[Offer, Offer]) -> SideBySide:
    titles = marked_words(links[0].title, links[1].title), marked_words(links[1].title, links[0].title)
    ours, theirs = (dict(_main_values(link, offer)) for link, offer in zip(links, offers, strict=True))
    lines = [_line(name, ours[name], theirs[name]) for name in ours if ours[name] or theirs[name]]
    if {one.value for one in links[0].identifiers} & {one.value for one in links[1].identifiers}:
        # One shop's part number may be the other's model name.
        lines = [line._replace(differs=False) if line.name == KINDS["model"] else line for line in lines]
    if offers[0].net_quantity == offers[1].net_quantity:
        lines = [line._replace(differs=False) if line.name == "amount" else line for line in lines]
    if any(offer.price is not None for offer in offers):  # Two shops' prices are expected to differ.
        lines.append(Line("price", (_price(offers[0]), _price(offers[1])), False))
    return SideBySide(links, titles, [*lines, *_specifications(offers, {line.name for line in lines})])


def _main_values(link: PageLink, offer: Offer) -> Iterator[tuple[str, list[str]]]:
    for kind in ("gtin", "part", "model"):
        yield KINDS[kind], printed_identifiers(link, kind)
    stated = {"brand": offer.brand, "amount": _amount(offer), "pack count": offer.pack_count, "colour": offer.colour}
    for name, value in (stated | {"size": offer.size}).items():
        yield name, [str(value)] if value else []


def _specifications(offers: tuple[Offer, Offer], shown: set[str]) -> list[Line]:
    """Those that both state come first, and of them those that differ."""
    ours, theirs = ({name.casefold(): [_cut(value)] for name, value in o.specifications} for o in offers)
    lines = (_line(name, ours.get(name, []), theirs.get(name, [])) for name in ours | theirs if name not in shown)
    return sorted(lines, key=lambda line: (not all(line.values), not line.differs))[:SPECIFICATIONS_SHOWN]


def _line(name: str, ours: list[str], theirs: list[str]) -> Line:
    is_shared = not set(map(normalise_identifier, ours)).isdisjoint(map(normalise_identifier, theirs))
    is_prose = any(len(value) > LONGEST_FACT for value in (*ours, *theirs))
    return Line(name, (", ".join(ours), ", ".join(theirs)), bool(ours and theirs) and not (is_shared or is_prose))


def _cut(value: str) -> str:
    return value if len(value) <= LONGEST_VALUE else f"{value[:LONGEST_VALUE]}…"


def _amount(offer: Offer) -> str:
    """As the title prints it, if it does."""
    if not offer.net_quantity:
        return ""
    mentions = (one for one in find_quantities(offer.title) if one.quantity == (offer.net_quantity, offer.net_unit))
    return next((offer.title[one.start : one.end] for one in mentions), f"{offer.net_quantity:g} {offer.net_unit}")


def _price(offer: Offer) -> str:
    return "" if offer.price is None else f"{offer.price_text} {offer.currency}".strip()
