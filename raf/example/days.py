"""A second day of the example's shops, and exactly what has changed on it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from raf.example import offers
from raf.example.goods.families import Good
from raf.example.pages import ExamplePage, product_page
from raf.example.products import Product
from raf.example.shops import Shop

UNLISTED_SHARE = 0.03
"""Of a shop's products, on any one day. So some offers vanish overnight, and as many are new."""


class KnownChange(NamedTuple):
    page: ExamplePage
    change: str
    old: str = ""
    new: str = ""


def listed(shop: Shop, stock: Iterable[Product | Good]) -> list[Product | Good]:
    return [product for product in stock if not offers.happens(shop, product, "unlisted", UNLISTED_SHARE)]


def known_changes(before: Shop, after: Shop, stock: Sequence[Product | Good]) -> Iterator[KnownChange]:
    """Between two days of one shop."""
    was_listed, is_listed = ({product.key for product in listed(shop, stock)} for shop in (before, after))
    for product in stock:
        page = product_page(after, product)
        if product.key in was_listed ^ is_listed:
            yield KnownChange(page, "gone" if product.key in was_listed else "new")
        elif product.key in is_listed:
            for change, stated in (("price", offers.price), ("availability", offers.availability)):
                if (old := stated(before, product)) != (new := stated(after, product)):
                    yield KnownChange(page, change, old, new)
