"""A page, to its offers."""

from datetime import date

from raf.offers.model import Offer
from raf.offers.pages import html_offers
from raf.offers.records import record_offer
from raf.offers.wrappers import ProductWrappers
from raf.page.model import Page

READER_VERSION = 3
"""Raise it when the same stored page would give other offers. The next job then reads every page's offers again."""


def page_offers(page: Page, title: str, wrappers: ProductWrappers, today: date | None = None) -> list[Offer]:
    """The main offer first. `title` is the page's own, without the parts that its site puts on every page.

    Without `today`, a feed's sale price counts whatever its dates.
    """
    return (
        [record_offer(page, title, wrappers.decimal_mark, today)]
        if page.is_record
        else html_offers(page, title, wrappers)
    )
