"""Invented shops, and their habits."""

from collections.abc import Set
from random import Random
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from raf.example.products import invent_name

LANGUAGES = ("en", "de", "fr")
LAYOUTS = ("table", "definitions", "lines", "cells")
Printed = Literal["gtin", "part", "title", "sku"]
_ID_HABITS: tuple[set[Printed], ...] = (
    {"gtin", "part", "sku"},
    {"part", "sku"},
    {"gtin", "part"},
    {"gtin", "sku"},
    {"title", "sku"},
    {"gtin", "part", "title", "sku"},
)


class Shop(Struct, frozen=True):
    number: int
    seed: int
    name: str
    site: str
    language: str = "en"
    prints: Set[Printed] = frozenset({"gtin", "part", "sku"})
    """Labelled fields for the GTIN, the part number and the shop's own stock number, and the part number in the
    title. Stock numbers collide across shops."""
    markup: Literal["", "json-ld", "microdata"] = ""
    """It gives those identifiers that the shop prints."""
    layout: str = "table"
    design: int = 0
    """Sets the markup's class names and nesting. Another number is a redesign."""
    wording: int = 0
    """Chooses among labels, attribute names, units and forms of title."""
    model_in_title: bool = True
    related: int = 3
    """How many other products a page advertises, with their part numbers."""
    error_rate: float = 0.0
    """The share of specification values that are wrong."""
    feed: str = ""
    """Shops with one feed and one error rate copy each other: they state the same wrong values."""
    coverage: float = 1.0
    """The share of a product's specification that the shop states."""
    price_factor: float = 1.0
    padding: int = 0
    """Bytes of menus and scripts added to each page."""
    day: int = 0
    """On each day after the first, some prices are different and some products are out of stock."""

    @property
    def tongue(self) -> int:
        """The language's place in a tuple of words."""
        return LANGUAGES.index(self.language)

    @property
    def currency(self) -> str:
        return "EUR" if self.language != "en" else ("USD", "GBP")[self.wording % 2]


def make_shop(number: int, seed: int = 0, **habits: Any) -> Shop:
    """A shop with habits drawn from the seed. Any field of `Shop` can be given instead."""
    random = Random(f"{seed}/shop/{number}")
    name = f"{invent_name(4_000 + number)} {random.choice(('Direct', 'Store', 'Market', 'Depot', 'Outlet'))}"
    shop = Shop(
        number,
        seed,
        name,
        site=f"{name.lower().replace(' ', '-')}{number // 5_000 or ''}.example",
        language=random.choice(("en", "en", "de", "fr")),
        prints=frozenset(random.choice(_ID_HABITS)),
        markup=random.choice(("", "", "", "json-ld", "microdata")),
        layout=random.choice(LAYOUTS),
        design=random.randrange(1_000),
        wording=random.randrange(1_000),
        error_rate=random.choice((0.01, 0.03, 0.1)),
        coverage=random.uniform(0.8, 1),
        price_factor=random.uniform(0.9, 1.15),
    )
    return replace(shop, **habits)
