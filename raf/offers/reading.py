"""A page, to its offers."""

from raf.offers.model import Offer
from raf.offers.records import record_offer
from raf.offers.wrappers import ProductWrappers, apply_wrappers
from raf.page.model import Page

READER_VERSION = 1
"""Raise it when the same stored page would give other offers. The next job then reads every page's offers again."""


def page_offers(page: Page, title: str, wrappers: ProductWrappers) -> list[Offer]:
    """The main offer first. `title` is the page's own, without the parts that its site puts on every page."""
    return [record_offer(page, title) if page.is_record else apply_wrappers(wrappers, page, title)]
