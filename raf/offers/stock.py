"""Whether a page without markup shows its product to be available."""

import re
from itertools import islice

from raf.page.model import Regions
from raf.values.availability import IN_STOCK, availability_in, is_call_to_buy
from raf.values.placeholders import is_placeholder
from raf.wrappers.text import name_words

REGIONS_BEFORE = 15
REGIONS_AFTER = 80
"""The box that sells the product lies around its price. After it come descriptions and other products."""
LONGEST_NOTICE = 60
PLAIN_NOTICE_WORDS = 3
"""A notice has few words, unlike "Available in three colours", or stands in an element that is named for one."""

_is_named_for_stock = re.compile(r"(?i)stock|avail|deliver|liefer|lager|verf[uü]|status").search
_is_buy_button = re.compile(
    r"(?i)/(?:button|a)[.#][^/]*(?:add.?to.?(?:cart|basket|bag)|buy.?(?:now|btn|button)|btn.buy)"
).search
_NOT_SHOWN_OR_NOT_OWN = frozenset(
    """hidden hide none template modal popup tooltip select legend notify notifyme
    related carousel footer nav""".split()  # noqa: SIM905
)


def shown_availability(regions: Regions, price: int, heading: int | None) -> str:
    """From the notice nearest to region `price`, or else from a button that sells.

    Templates hold notices for every case, and style sheets hide them. So one that stands after such a button cannot
    deny it.
    """
    start = min(price - REGIONS_BEFORE, heading if heading and price - heading < REGIONS_AFTER else price)
    # A menu of quantities may have a hundred entries.
    shown = (index for index in range(max(0, start), len(regions.texts)) if "/option" not in regions.paths[index])
    around = islice(shown, price - start + REGIONS_AFTER)
    short = [index for index in around if len(regions.texts[index]) <= LONGEST_NOTICE and index not in regions.hidden]
    short.sort(key=lambda index: abs(index - price))
    button = next((index for index in short if _sells(regions, index)), None)
    notices = [(i, said) for i in short if (said := availability_in(regions.texts[i])) and _is_notice(regions, i)]
    if button is None:
        return notices[0][1] if notices else ""
    if any(said == IN_STOCK for _, said in notices):
        return IN_STOCK
    plain = (said for index, said in notices if index < button and _opens_with_notice(regions.texts[index]))
    return next(plain, IN_STOCK)


def _sells(regions: Regions, index: int) -> bool:
    """By its words, or in any language by its element's name. A button that cannot sell says so."""
    text, path = regions.texts[index], regions.paths[index]
    return is_call_to_buy(text) or (bool(_is_buy_button(path)) and text[0].isalpha() and not availability_in(text))


def _is_notice(regions: Regions, index: int) -> bool:
    path, text = regions.paths[index], regions.texts[index]
    if text.endswith((":", "?")) or is_placeholder(text) or not _NOT_SHOWN_OR_NOT_OWN.isdisjoint(name_words(path)):
        return False
    clause = re.split("[,.!–(]", text)[0].strip()
    is_plain = clause.count(" ") < PLAIN_NOTICE_WORDS and bool(availability_in(clause)) and not regions.in_link[index]
    return is_plain or bool(_is_named_for_stock(path))


def _opens_with_notice(text: str) -> bool:
    return availability_in(" ".join(text.split()[: PLAIN_NOTICE_WORDS + 1])) == availability_in(text)
