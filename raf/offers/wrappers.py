"""One source's wrappers: learnt from a sample of its pages, and applied to all of them."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from raf.offers.labels import CENT, MAX_BRAND_LENGTH, Declared, declared, is_brand_label, label_page
from raf.offers.layouts import Layout, read_pairs
from raf.offers.model import Offer
from raf.offers.prices import Price, is_sale_price, read_price
from raf.offers.specifications import is_about_the_offer, learn_layouts
from raf.page.model import Page
from raf.values.money import as_price
from raf.wrappers.induction import Example, induce_wrapper
from raf.wrappers.mentions import Mention
from raf.wrappers.rules import Wrapper, apply_wrapper
from raf.wrappers.text import squash

SAMPLE_SIZE = 16
"""Enough pages to outvote a wrong label and to meet a template's common variants."""
PAGES_PER_SUPPORT = 6
"""A rule must fit one in so many sampled pages."""


class Sampled(NamedTuple):
    page: Page
    title: str
    witness: tuple[Page, str] | None = None
    """A page of the same product on another site, and its title."""


class ProductWrappers(Struct, frozen=True, omit_defaults=True):
    title: Wrapper = ()
    brand: Wrapper = ()
    price: Wrapper = ()
    layouts: tuple[Layout, ...] = ()


def learn_wrappers(sample: Sequence[Sampled]) -> ProductWrappers:
    pages = [sampled.page for sampled in sample]
    labels = [label_page(*sampled) for sampled in sample]
    witnesses = [squash("".join(s.witness[0].regions.texts)) if s.witness else "" for s in sample]

    def induce(mentions: list[list[Mention]], trusted: bool = False) -> Wrapper:
        examples = [Example(page, found) for page, found in zip(pages, mentions, strict=True) if found]
        others = [page for page, found in zip(pages, mentions, strict=True) if not found]
        return induce_wrapper(examples, others, min_support=max(1, len(pages) // PAGES_PER_SUPPORT), trusted=trusted)

    # A sale price needs a rule that goes before the regular price's, which only trusted labels can teach.
    has_sale = any(is_sale_price(p.regions, m) for p, label in zip(pages, labels, strict=True) for m in label.price)
    return ProductWrappers(
        induce([label.title for label in labels]),
        induce([label.brand for label in labels]),
        induce([label.price for label in labels], trusted=has_sale),
        learn_layouts([page.regions for page in pages], witnesses),
    )


def apply_wrappers(wrappers: ProductWrappers, page: Page, title: str) -> Offer:
    """What the page's markup declares goes first, then what the wrappers find, and last the `title` of linking."""
    said = declared(page)
    shown = [(pair.name, pair.value) for pair in read_pairs(wrappers.layouts, page.regions)]
    shown = [pair for pair in shown if not is_about_the_offer(pair[0])]
    marked = [(value.name, value.text) for value in page.markup.values if value.additional]
    pairs = tuple(dict.fromkeys(shown + marked))
    brand = said.brand or _brand(apply_wrapper(wrappers.brand, page.regions), pairs)
    price = _price(said, read_price(apply_wrapper(wrappers.price, page.regions)))
    title = said.title or apply_wrapper(wrappers.title, page.regions) or title
    amount, currency = (as_price(price.amount), said.currency or price.currency) if price else (None, "")
    return Offer(
        page.ref, page.name, page.url, title=title, brand=brand, price=amount, currency=currency, specifications=pairs
    )


def _brand(found: str, pairs: tuple[tuple[str, str], ...]) -> str:
    brand = found or next((value for name, value in pairs if is_brand_label(name)), "")
    return brand if len(brand) <= MAX_BRAND_LENGTH else ""


def _price(said: Declared, printed: Price | None) -> Price | None:
    """Markup often holds an unrounded amount and no currency, so the printed price counts where the two agree."""
    if printed and printed.amount:
        return printed if not said.price or abs(printed.amount - said.price.amount) < CENT else said.price
    return said.price
