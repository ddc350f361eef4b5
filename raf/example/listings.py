"""All that one page says about its product, be that a device with a full specification or any other good."""

from functools import lru_cache
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from raf.example import offers
from raf.example.goods.families import Good
from raf.example.goods.style import Place, Style, make_style
from raf.example.goods.vocabulary import VOCABULARY, synonyms
from raf.example.goods.wording import word_good
from raf.example.products import Product
from raf.example.shops import Shop


class Listing(Struct, frozen=True):
    product: Product | Good
    department: str
    """The first part of its address."""
    department_name: str
    brand: str
    title: str
    rows: list[tuple[str, str, str]]
    """Of its table: a key, the shop's name for it, and the value as printed."""


def make_listing(shop: Shop, product: Product | Good) -> Listing:
    if isinstance(product, Product):
        category, rows = product.category, offers.specifications(shop, product)
        return Listing(
            product, category.key, category.nouns[shop.tongue], product.brand, offers.title(shop, product), rows
        )
    style = _style(shop.site, shop.seed, shop.language, "title" in shop.prints)
    wording = word_good(product, style, Random(f"{shop.seed}/{shop.site}/{product.key}"))
    rows = [(key, synonyms(VOCABULARY.labels[key], shop.language)[0], text) for key, text in wording.fields.items()]
    noun, brand = (synonyms(term, shop.language)[0] for term in (product.noun, product.brand))
    return Listing(product, product.kind.key, noun, brand, wording.title, rows)


@lru_cache(maxsize=64)
def _style(site: str, seed: int, language: str, part_number_in_title: bool) -> Style:
    """The shop's `prints` decides about identifiers, and its breadcrumbs give the category."""
    style = make_style(Random(f"{seed}/style/{site}"), language)
    places: dict[str, Place] = {"mpn": "title" if part_number_in_title else "nowhere", "category": "nowhere"}
    return replace(style, places=style.places | places)
