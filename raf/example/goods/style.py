"""A seller's habits of wording."""

from random import Random
from typing import Literal

from msgspec import Struct

from raf.example.goods.vocabulary import VOCABULARY, Term

Place = Literal["title", "field", "both", "nowhere"]
Case = Literal["", "upper", "lower"]

_ORDERS = (
    "brand name noun choices code extras amount colour size",
    "brand name choices code noun amount extras colour size",
    "brand name choices code amount colour noun extras size",
    "noun brand name choices code amount colour size extras",
    "noun extras brand name choices amount colour size code",
    "name choices noun amount colour size brand code extras",
    "brand code noun name choices extras colour size amount",
    "amount brand name choices code noun extras colour size",
)
# How many shops in twenty put a fact in the title, in a field, in both and nowhere.
_PLACES: dict[str, tuple[int, int, int, int]] = {
    "brand": (8, 2, 10, 0),
    "amount": (13, 3, 4, 0),
    "colour": (9, 5, 6, 0),
    "size": (8, 8, 4, 0),
    "author": (4, 10, 3, 3),
    "variety": (17, 1, 2, 0),
    "mpn": (2, 7, 3, 8),
    "features": (14, 1, 5, 0),
    "category": (0, 8, 0, 12),
}


class Style(Struct, frozen=True):
    """The shares are chances for each title, or for each word where that is said."""

    language: str
    order: tuple[str, ...]
    places: dict[str, Place]
    dialect: int
    """Chooses among synonyms, units and ways to write a code."""
    separator: str
    case: Case
    extras: float
    """The share of a good's extras that a title shows."""
    omissions: float
    """The noun is left out. A fact that tells products apart is left out far more rarely."""
    abbreviations: float
    """For each long word."""
    typos: float
    slogan: Term
    slogans: float
    conditions: float
    stock_codes: bool
    """Titles end in the seller's own code."""
    longest_title: int
    copies: float
    """The title is the maker's own, as other shops have it too."""


def make_style(random: Random, language: str) -> Style:
    places: tuple[Place, ...] = ("title", "field", "both", "nowhere")
    cases: tuple[Case, ...] = ("", "upper", "lower")
    return Style(
        language=language,
        order=tuple(random.choice(_ORDERS).split()),
        places={fact: random.choices(places, weights)[0] for fact, weights in _PLACES.items()},
        dialect=random.randrange(10**6),
        separator=random.choice((" ", " ", " ", ", ", " - ", *[""] * 4 * (language == "ja"))),
        case=random.choices(cases, (16, 3, 1))[0],
        extras=random.choice((0, 0.1, 0.25, 0.5, 0.9)),
        omissions=random.choice((0, 0.1, 0.2, 0.6)),
        abbreviations=random.choice((0, 0, 0, 0.03, 0.35)),
        typos=random.choice((0, 0.02, 0.1)),
        slogan=random.choice(VOCABULARY.slogans),
        slogans=random.choice((0, 0, 0, 0.2, 1)),
        conditions=random.choice((0, 0, 0, 0.15)),
        stock_codes=random.random() < 1 / 10,
        longest_title=random.choice((200, 200, 200, 200, 100)),
        copies=random.choice((0, 0, 0.3, 0.7)),
    )
