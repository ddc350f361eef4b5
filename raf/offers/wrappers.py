"""One source's wrappers, learnt from a sample of its pages."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from raf.offers.labels import label_page
from raf.offers.layouts import Layout
from raf.offers.records import record_prices
from raf.offers.specifications import learn_layouts
from raf.page.model import Page
from raf.values.money import usual_decimal_mark
from raf.wrappers.induction import Example, induce_wrapper
from raf.wrappers.mentions import Mention
from raf.wrappers.rules import Wrapper

SAMPLE_SIZE = 16
"""Enough pages to outvote a wrong label and to meet a template's common variants."""
PAGES_PER_SUPPORT = 6
"""A rule must fit one in so many sampled pages."""


class Sampled(NamedTuple):
    page: Page
    title: str


class ProductWrappers(Struct, frozen=True, omit_defaults=True):
    title: Wrapper = ()
    brand: Wrapper = ()
    price: Wrapper = ()
    layouts: tuple[Layout, ...] = ()
    decimal_mark: str = ""
    """Of the source's prices, where the sample shows it. It tells what `1.299` is."""


def learn_wrappers(sample: Sequence[Sampled]) -> ProductWrappers:
    if all(sampled.page.is_record for sampled in sample):
        return ProductWrappers(decimal_mark=usual_decimal_mark(t for s in sample for t in record_prices(s.page)))
    pages = [sampled.page for sampled in sample]
    labels = [label_page(*sampled) for sampled in sample]
    prices = (m.value(page.regions) for page, label in zip(pages, labels, strict=True) for m in label.price)

    def induce(mentions: list[list[Mention]], trusted: bool = False) -> Wrapper:
        examples = [Example(page, found) for page, found in zip(pages, mentions, strict=True) if found]
        others = [page for page, found in zip(pages, mentions, strict=True) if not found]
        return induce_wrapper(examples, others, min_support=max(1, len(pages) // PAGES_PER_SUPPORT), trusted=trusted)

    # A sale price needs a rule that goes before the regular price's, which only trusted labels can teach.
    has_sale = any(label.is_on_sale for label in labels)
    return ProductWrappers(
        induce([label.title for label in labels]),
        induce([label.brand for label in labels]),
        induce([label.price for label in labels], trusted=has_sale),
        learn_layouts([page.regions for page in pages]),
        usual_decimal_mark(prices),
    )
