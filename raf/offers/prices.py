"""Prices as shops print them, and the one among a page's prices that its own product costs."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from math import log2
from typing import NamedTuple

from price_parser._currencies import CURRENCY_CODES
from price_parser.parser import parse_number

from raf.page.model import Regions
from raf.wrappers.mentions import Mention
from raf.wrappers.text import name_words, words

MAX_PRICE_LENGTH = 40
"""A longer region is a sentence that mentions money."""
SAME_PRICE_RANGE = Decimal("0.25")
"""How far two shops' prices for one product usually lie apart."""
SALE_PRICE_REACH = 2
"""The most regions between a regular price and the sale price that replaces it: a label, and perhaps a badge."""
MIN_PRICE_SCORE = 0.5
"""Below this the page's best candidate is more likely a fee or another product's price."""

_CODES = frozenset(CURRENCY_CODES)
_CODE_OF_SIGN = {
    "€": "EUR",
    "£": "GBP",
    "₹": "INR",
    "₩": "KRW",
    "₽": "RUB",
    "₺": "TRY",
    "₪": "ILS",
    "₫": "VND",
    "฿": "THB",
    "₴": "UAH",
    "zł": "PLN",
    "Kč": "CZK",
    "Ft": "HUF",
    "lei": "RON",
    "руб": "RUB",
    "円": "JPY",
    "원": "KRW",
    "US$": "USD",
    "C$": "CAD",
    "CA$": "CAD",
    "A$": "AUD",
    "AU$": "AUD",
    "NZ$": "NZD",
    "R$": "BRL",
    "Euro": "EUR",
}
_CODE = "|".join(sorted(code for code in _CODES if re.fullmatch("[A-Z]{3}", code)))
_SIGN = (
    r"(?:\b(?:US|CA?|AU?|NZ|R) ?)?\$|[€£¥￥₹₩₽₺₪₫฿₴円元원]"
    rf"|(?<![^\W\d])(?:(?=[A-Z]{{3}})(?:{_CODE})|zł|Kč|Ft|lei|руб|Euro|kr|Rs)(?![^\W\d])"
)
_NUMBER = r"\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*"
_PRICE = re.compile(rf"({_SIGN})\.? ?({_NUMBER})|({_NUMBER})(?:[.,:][-–—]*)? ?({_SIGN})")
_ANY_SIGN, _ANY_NUMBER = re.compile(_SIGN), re.compile(_NUMBER)
_PIECE = re.compile(rf"(?:(?:{_SIGN})|[\d.,*\s–-]){{1,16}}")
_SPLIT_CENTS = re.compile(r"(?<=\d)(?: ?([.,]) ?| )(?=\d\d(?![\d.,]))")

# Templates name their elements in English whatever language the shop speaks; printed labels follow the shop.
_PRICE_WORD = re.compile(r"pri[cjx]|preis|pris|precio|prezzo|preço|cena|цена|価格|价格|amount")
_OTHER_PRICE_WORDS = frozenset(
    "old list listprice was strike strikethrough del compare msrp rrp uvp retail statt previous original "  # noqa: SIM905
    "save saving savings discount rebate coupon shipping delivery versand net netto excl exkl monthly month "
    "cart basket minicart warenkorb subtotal related similar accessory accessories upsell crosssell "
    "recommendations carousel slider teaser used refurbished warranty garantie "
    "total gesamtpreis bundle".split()
)
_REGULAR_WORDS = frozenset({"regular", "normal", "regulär", "regulärer", "normalpreis"})
_SALE_WORDS = frozenset({"sale", "special", "now", "sonderpreis", "aktionspreis", "angebotspreis", "jetzt"})


class Price(NamedTuple):
    amount: Decimal
    currency: str


class PrintedPrice(NamedTuple):
    mention: Mention
    price: Price


def read_price(text: str) -> Price | None:
    """The first amount that has a currency beside it, or else the first number."""
    text = _SPLIT_CENTS.sub(lambda match: match[1] or ("," if re.search(r"\d\.\d{3}", text) else "."), text)
    if price := _with_currency(text):
        return price
    number = _ANY_NUMBER.search(text)
    return _price(number[0], "") if number else None


def read_declared_price(text: str) -> Price | None:
    """In markup a lone full stop is a decimal point, even before three digits."""
    return Price(Decimal(text), "") if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text) else read_price(text)


def currency_code(sign: str) -> str:
    """Empty if this is no currency. A sign that many currencies share stays as it is."""
    sign = sign.replace(" ", "")
    if len(sign) == 3 and sign.isascii() and sign.isalpha() and sign.upper() in _CODES:
        return sign.upper()
    return _CODE_OF_SIGN.get(sign, sign if _ANY_SIGN.fullmatch(sign) and len(sign) < 3 else "")


def printed_prices(regions: Regions) -> Iterator[PrintedPrice]:
    """Each amount with a currency, or in an element named for a price. Sign, units and cents may be regions apart."""
    texts, stop = regions.texts, 0
    for index, text in enumerate(texts):
        if index < stop or len(text) > MAX_PRICE_LENGTH or not (_has_sign(text) or _is_bare_price(regions, index)):
            continue
        start, stop = _pieces(regions, index, stop)
        price = read_price(" ".join(texts[start:stop]))
        if price and price.amount and (price.currency or price.amount.as_tuple().exponent == -2):
            yield PrintedPrice(Mention(start, stop), price)


def own_price(regions: Regions, title: int | None, elsewhere: Decimal | None) -> PrintedPrice | None:
    """The likeliest price of the product whose title is region `title`, which another shop sells for `elsewhere`."""
    prices = list(printed_prices(regions))
    repeats = Counter(regions.paths[printed.mention.start] for printed in prices)

    def score(printed: PrintedPrice) -> float:
        start = printed.mention.start
        total = 2 + _wording(regions, printed.mention) - log2(repeats[regions.paths[start]]) - regions.in_link[start]
        if title is not None:
            total -= log2(1 + (start - title if start > title else 4 * (title - start)) / 10) / 1.5
        if elsewhere:
            total += 1 if abs(printed.price.amount - elsewhere) <= SAME_PRICE_RANGE * elsewhere else -1
        return total

    replaced = {one for pair in pairwise(prices) for one, other in (pair, pair[::-1]) if _replaces(regions, other, one)}
    best = max((printed for printed in prices if printed not in replaced), key=score, default=None)
    return best if best and score(best) >= MIN_PRICE_SCORE else None


def is_sale_price(regions: Regions, mention: Mention) -> bool:
    return not _SALE_WORDS.isdisjoint(_naming(regions, mention))


def _replaces(regions: Regions, sale: PrintedPrice, regular: PrintedPrice) -> bool:
    """A regular price is the product's own, unless a lower sale price stands beside it."""
    gap = max(sale.mention.start - regular.mention.stop, regular.mention.start - sale.mention.stop)
    return (
        gap <= SALE_PRICE_REACH
        and sale.price.amount < regular.price.amount
        and is_sale_price(regions, sale.mention)
        and not _REGULAR_WORDS.isdisjoint(_naming(regions, regular.mention))
    )


def _naming(regions: Regions, mention: Mention) -> list[str]:
    return [*name_words(regions.paths[mention.start]), *_label_words(regions, mention.start)]


def _is_bare_price(regions: Regions, index: int) -> bool:
    """The style sheet prints the currency."""
    texts = regions.texts
    if (
        not texts[index][0].isdigit()
        or not _path_wording(regions.paths[index])[0]
        or not _PIECE.fullmatch(texts[index])
    ):
        return False
    return not any(_has_sign(text) for text in texts[index + 1 : index + 4] if len(text) <= MAX_PRICE_LENGTH)


@lru_cache(maxsize=1 << 14)
def _has_sign(text: str) -> bool:
    return any(currency_code(sign) for sign in _ANY_SIGN.findall(text))


def _with_currency(text: str) -> Price | None:
    for match in _PRICE.finditer(text):
        if currency := currency_code(match[1] or match[4]):
            return _price(match[2] or match[3], currency)
    return None


def _price(number: str, currency: str) -> Price | None:
    amount = parse_number(re.sub(r"[ '’]", "", number))
    return None if amount is None else Price(amount, currency)


def _pieces(regions: Regions, sign: int, earliest: int) -> tuple[int, int]:
    """The regions that make one price with region `sign`."""
    texts, start, stop = regions.texts, sign, sign + 1

    def joins(index: int, piece: int) -> bool:
        close = regions.forks[index] >= max(regions.depths[index - 1], regions.depths[index]) - 2
        return close and bool(_PIECE.fullmatch(texts[piece])) and not _has_sign(texts[piece])

    def lacks_cents() -> bool:
        return not re.search(r"\d[.,] ?\d\d\b|\d ?[.,]? \d\d\b", " ".join(texts[start:stop]))

    while start > earliest and sign - start < 3 and not _with_currency(texts[sign]) and joins(start, start - 1):
        start -= 1
    while stop < len(texts) and stop - sign < 4 and lacks_cents() and joins(stop, stop):
        stop += 1
    return start, stop


def _wording(regions: Regions, mention: Mention) -> float:
    """What the element's names, the label before it and its own words say about a price."""
    start = mention.start
    own, printed = _own_words(regions.texts[start]), _label_words(regions, start)
    named_price, named_other = _path_wording(regions.paths[start])
    other = named_other or not _OTHER_PRICE_WORDS.isdisjoint(printed)
    return 1.5 * named_price + bool(_PRICE_WORD.search(" ".join(printed))) - 3 * other - 0.4 * len(own)


def _label_words(regions: Regions, start: int) -> list[str]:
    """Those before a price and in it. The words of "Was $30" are about that amount, and not about the next."""
    before = regions.texts[start - 1] if start else ""
    is_label = len(before) <= MAX_PRICE_LENGTH and not _with_currency(before)
    return [*(words(before) if is_label else ()), *_own_words(regions.texts[start])]


def _own_words(text: str) -> list[str]:
    return words(_PRICE.sub("", text))


@lru_cache(maxsize=1 << 12)
def _path_wording(path: str) -> tuple[bool, bool]:
    struck = path.endswith("/s") or "/s/" in path
    return bool(_PRICE_WORD.search(path.lower())), struck or not _OTHER_PRICE_WORDS.isdisjoint(name_words(path))
