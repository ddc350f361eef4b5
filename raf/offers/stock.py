"""Whether a page without markup shows its product to be available."""

import re

from raf.page.model import Regions
from raf.values.availability import IN_STOCK, availability_in, is_call_to_buy
from raf.wrappers.text import name_words

REGIONS_BEFORE = 15
REGIONS_AFTER = 80
"""The box that sells the product lies around its price. After it come descriptions and other products."""
LONGEST_NOTICE = 60
PLAIN_NOTICE_WORDS = 3
""""Available in three colours" is no notice. With more words it must stand in an element that is named for one."""

_is_named_for_stock = re.compile(r"(?i)stock|avail|deliver|liefer|lager|verf[uü]|status").search
_NOT_SHOWN_OR_NOT_OWN = frozenset(
    "hidden hide none template modal popup tooltip option select legend related carousel footer nav".split()  # noqa: SIM905
)


def shown_availability(regions: Regions, price: int) -> str:
    """From the notice nearest to region `price`, or else from a button that sells.

    Templates hold hidden notices for every case. So beside such a button, only an element named for stock can deny it.
    """
    around = range(max(0, price - REGIONS_BEFORE), min(len(regions.texts), price + REGIONS_AFTER))
    short = sorted((i for i in around if len(regions.texts[i]) <= LONGEST_NOTICE), key=lambda i: abs(i - price))
    can_buy = any(is_call_to_buy(regions.texts[index]) for index in short)
    notices = [(index, said) for index in short if (said := availability_in(regions.texts[index]))]
    notices = [(index, said) for index, said in notices if _is_notice(regions, index)]
    if can_buy and any(said == IN_STOCK for _, said in notices):
        return IN_STOCK
    for index, said in notices:
        if not can_buy or _is_named_for_stock(regions.paths[index]):
            return said
    return IN_STOCK if can_buy else ""


def _is_notice(regions: Regions, index: int) -> bool:
    path, text = regions.paths[index], regions.texts[index]
    if text.endswith((":", "?")) or not _NOT_SHOWN_OR_NOT_OWN.isdisjoint(name_words(path)):
        return False
    return bool(_is_named_for_stock(path)) or (text.count(" ") < PLAIN_NOTICE_WORDS and not regions.in_link[index])
