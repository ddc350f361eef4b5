"""An offer in the form in which it is compared. It depends on no other offer."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from sys import intern
from typing import Protocol

from msgspec import Struct

from raf.match.words import codes_of, is_barcode, latin, pieces_of, words_of
from raf.offers.amounts import with_plain_db
from raf.offers.model import Offer
from raf.values.packs import find_pack_count, is_bundle
from raf.values.quantities import Quantity, find_quantities
from raf.values.roles import Role, role_by_name
from raf.values.variants import find_colours, find_size, read_size
from raf.values.words import TARGET_ENDINGS

LONGEST_VALUE = 60
"""A longer field is prose: its words count, but not whether two offers have the same."""

MOST_FIELDS, MOST_FIELD_WORDS, LONGEST_PROSE = 30, 80, 400
"""They bound the work that one offer can cause. What tells products apart comes early."""

AMOUNT_MARK, COLOUR_MARK = "=", "#"
"""Start the words that stand for an amount or a size, and for a colour, whatever unit or language the title has."""

_OF_THE_SALE = frozenset(
    {
        Role.PRICE,
        Role.SALE_PRICE,
        Role.SALE_PERIOD,
        Role.LIST_PRICE,
        Role.CURRENCY,
        Role.AVAILABILITY,
        Role.STOCK,
        Role.SELLER,
    }
)
"""Such fields differ between offers of one product, and from day to day."""

_find_numbers = re.compile(r"\d+(?:\.\d+)?").findall
_find_addition = re.compile(r"\w\w \+ \w").search
_find_trailing_mark = re.compile(f"[0-9A-Za-z](?:{'|'.join(TARGET_ENDINGS)})").search


class Believed(Struct, frozen=True, array_like=True, gc=False):
    """What the loop and the lexicon found an offer to be."""

    gtins: tuple[str, ...] = ()
    part_numbers: tuple[str, ...] = ()
    """Those that stand in a field of their own."""
    codes: tuple[str, ...] = ()
    """All its identifiers but the GTINs."""
    model_name: str = ""
    brand: str = ""
    twin_gtins: tuple[str, ...] = ()
    """Those that some other page prints beside its own."""
    printed: tuple[str, ...] = ()
    """Its identifiers and the shop's stock numbers, as the page prints them."""


class Description(Struct, frozen=True, array_like=True, gc=False):
    site: str
    words: tuple[str, ...]
    """Of the title, in its order, each once."""
    pieces: str
    """The title, as `pieces_of` writes it."""
    numbers: tuple[str, ...]
    """Each time that the title has one, also in a code or an amount."""
    codes: tuple[str, ...]
    """Those of the title, and the believed ones."""
    title_codes: int
    """How many of them are the title's."""
    believed: Believed
    brand: str
    is_brand_stated: bool
    amounts: tuple[Quantity, ...]
    """All that the title and the size name."""
    net_quantity: Quantity | None
    pack_count: int | None
    is_bundle: bool
    has_trailing_mark: bool
    """Whether the title says what it is for in a language that puts `for` after the name: `XM5用`."""
    colours: tuple[str, ...]
    size: str
    size_system: str
    fields: tuple[tuple[str, str], ...]
    """Short specifications, with one spelling of each name and value."""
    field_words: tuple[str, ...]
    price: float | None
    currency: str


class Span(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def describe(offer: Offer, believed: Believed) -> Description:
    title = with_plain_db(offer.title, offer)
    amounts, colours, pack = find_quantities(title), find_colours(title), find_pack_count(title)
    size = (titles_size := find_size(title)) or read_size(offer.size)
    quantities = tuple(dict.fromkeys(found.quantity for found in (*amounts, *find_quantities(offer.size))))
    net = Quantity(offer.net_quantity, offer.net_unit) if offer.net_quantity else None
    colour_names = tuple(sorted({found.colour for found in colours or find_colours(offer.colour)}))
    rest = latin(_without(title, [*amounts, *colours, *filter(None, [pack, titles_size])]))
    words = [
        *words_of(rest),
        *map(_amount_word, (*quantities, *filter(None, [net]))),
        *([AMOUNT_MARK + titles_size.size.lower().replace(" ", "")] if titles_size else []),
        *(COLOUR_MARK + found.colour for found in colours),
    ]
    codes = _distinct(codes_of(latin(_without(title, [*amounts, *filter(None, [titles_size])]))))
    fields = [
        _field(name, value)
        for name, value in offer.specifications[:MOST_FIELDS]
        if _is_of_the_goods(name) and not _holds_identifier(value, believed)
    ]
    brand = " ".join(words_of(latin(offer.brand)))
    return Description(
        site=offer.ref.site,
        words=tuple(dict.fromkeys(words)) if title else (),
        pieces=pieces_of(whole := " ".join(words_of(latin(title)))),
        numbers=tuple(map(intern, _find_numbers(whole))),
        codes=_distinct([*codes, *map(_code, believed.codes)]),
        title_codes=len(codes),
        believed=believed,
        brand=intern(brand or " ".join(words_of(latin(believed.brand)))),
        is_brand_stated=bool(brand),
        amounts=quantities,
        net_quantity=net,
        pack_count=offer.pack_count,
        is_bundle=is_bundle(title) or bool(_find_addition(title)),
        has_trailing_mark=bool(_find_trailing_mark(title)),
        colours=colour_names,
        size=size.size if size else "",
        size_system=size.system if size else "",
        fields=tuple({name: value for name, value, _ in fields if value}.items()),
        field_words=_distinct([*brand.split(), *_shortest_first(own for _, _, own in fields)])[:MOST_FIELD_WORDS],
        price=float(offer.price) if offer.price else None,
        currency=offer.currency,
    )


def _without(text: str, spans: Iterable[Span]) -> str:
    for span in spans:
        text = text[: span.start] + " " * (span.end - span.start) + text[span.end :]
    return text


@lru_cache(maxsize=1 << 12)
def _is_of_the_goods(field_name: str) -> bool:
    return role_by_name(f"/{field_name}") not in _OF_THE_SALE


def _holds_identifier(value: str, believed: Believed) -> bool:
    """Such a field is compared as an identifier, or as a stock number not at all."""
    return len(value) <= LONGEST_VALUE and any(map(value.__contains__, believed.printed))


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, dict.fromkeys(texts)))


def _shortest_first(fields: Iterable[tuple[str, ...]]) -> Iterator[str]:
    """So that a long description cannot push out the author."""
    return (word for words in sorted(fields, key=len) for word in words)


def _code(identifier: str) -> str:
    return intern(pieces_of(latin(identifier)).replace("|", ""))


@lru_cache(maxsize=1 << 14)
def _amount_word(quantity: Quantity) -> str:
    return f"{AMOUNT_MARK}{quantity.amount:.3g}{quantity.unit}"


@lru_cache(maxsize=1 << 16)
def _field(name: str, value: str) -> tuple[str, str, tuple[str, ...]]:
    """Its name, its value and its words. A barcode or an address has neither value nor words."""
    if "://" in value or is_barcode(value.replace("-", "").replace(" ", "")):
        return "", "", ()
    if len(value) > LONGEST_VALUE:
        return "", "", tuple(words_of(latin(value[:LONGEST_PROSE])))
    words = tuple(words_of(latin(value)))
    return _field_name(name), intern(" ".join(sorted(set(pieces_of(" ".join(words)).split("|"))))), words


@lru_cache(maxsize=1 << 12)
def _field_name(name: str) -> str:
    return " ".join(words_of(latin(name)))
