"""The amounts of money that a page prints, each with what its wording says about it."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from raf.offers.price_wording import Wording, following_wording, label_wording, path_wording
from raf.page.model import Regions
from raf.values.currencies import SIGN, currency_code
from raf.values.money import Money, PrintedMoney, find_money, read_money
from raf.wrappers.mentions import Mention
from raf.wrappers.text import words

MAX_PRICE_LENGTH = 60
"""Room for a former price, the present one and their labels. A longer region is a sentence that mentions money."""
MAX_LABEL_LENGTH = 40
MAX_LABEL_WORDS = 4

_signs = re.compile(SIGN).findall
_is_piece = re.compile(rf"(?:(?:{SIGN})|[\d.,*~\s–-]){{1,16}}").fullmatch
_has_own_coin = re.compile(r"\d\d?(?:p| ?¢)|\d[\d\s]*:[-–]").fullmatch  # Outside a price, `60p` is a frame rate.
_has_cents = re.compile(r"\d[.,] ?\d\d\b|\d ?[.,]? \d\d\b").search


class PrintedPrice(NamedTuple):
    mention: Mention
    money: Money
    wording: Wording
    words: int
    """How many stand in its own region. A price that is to be seen has few."""


def printed_prices(regions: Regions, decimal_mark: str = "") -> Iterator[PrintedPrice]:
    """Each amount with a currency, or in an element named for a price. Sign, units and cents may be regions apart."""
    texts, struck, stop = regions.texts, frozenset(regions.struck), 0
    for index in [index for index, text in enumerate(texts) if len(text) <= MAX_PRICE_LENGTH and _may_be_price(text)]:
        if index < stop or not (_has_sign(texts[index]) or _is_bare_price(regions, index)):
            continue
        start, stop = _pieces(regions, index, stop)
        amounts = _amounts(" ".join(texts[start:stop]), decimal_mark)
        for number, (money, before, after) in enumerate(amounts):
            wording = path_wording(regions.paths[start]) | _inline_wording(amounts, number)
            if start in struck:
                wording |= Wording.FORMER
            if number == 0:
                wording |= _label_before(regions, start)
            if number == len(amounts) - 1 and not after.strip(" *"):
                wording |= _remark_after(regions, stop)
            if money.amount:
                yield PrintedPrice(Mention(start, stop), money, wording, len(words(before + after)))


def _amounts(text: str, decimal_mark: str) -> tuple[PrintedMoney, ...]:
    if found := find_money(text, decimal_mark):
        return found
    bare = read_money(text, decimal_mark) if not _has_sign(text) else None
    return (PrintedMoney(bare, "", ""),) if bare and bare.amount.as_tuple().exponent == -2 else ()


def _inline_wording(amounts: Sequence[PrintedMoney], number: int) -> Wording:
    """Words between two amounts may be about either. "RRP" is about the higher one, and "ex VAT" about the lower."""
    money, before, after = amounts[number]
    label, remark = label_wording(before), following_wording(after)

    def about_other(between: str, other: PrintedMoney) -> Wording:
        either = label_wording(between) & following_wording(between)
        return either & (Wording.FORMER if money.amount < other.money.amount else Wording.WITHOUT_TAX)

    if number > 0:
        label &= ~about_other(before, amounts[number - 1])
    if number + 1 < len(amounts):
        remark &= ~about_other(after, amounts[number + 1])
    return label | remark


def _label_before(regions: Regions, start: int) -> Wording:
    """The words of "Was $30" are about that amount, and not about the next. Nor are those that end another line."""
    if not start or len(label := regions.texts[start - 1]) > MAX_LABEL_LENGTH or find_money(label):
        return Wording.NONE
    is_remark = start > 1 and find_money(regions.texts[start - 2]) and regions.forks[start - 1] > regions.forks[start]
    is_sentence = label.count(" ") >= MAX_LABEL_WORDS and not label.endswith(":")
    return Wording.NONE if is_remark or is_sentence or "/h1" in regions.paths[start - 1] else label_wording(label)


def _remark_after(regions: Regions, stop: int) -> Wording:
    """Such as "/ kg" in an element of its own, unless that is closer to what follows it."""
    if (
        stop >= len(regions.texts)
        or regions.texts[stop].endswith(":")
        or find_money(regions.texts[stop][:MAX_PRICE_LENGTH])
    ):
        return Wording.NONE
    is_label = stop + 1 < len(regions.texts) and regions.forks[stop + 1] > regions.forks[stop]
    is_apart = regions.forks[stop] < regions.depths[stop - 1] - 1
    wording = (
        Wording.NONE
        if is_apart or is_label
        else following_wording(" ".join(regions.texts[stop : stop + 1])[:MAX_LABEL_LENGTH])
    )
    return wording & ~Wording.FORMER


@lru_cache(maxsize=1 << 16)
def _may_be_price(text: str) -> bool:
    return text[0].isdigit() or _has_sign(text)


@lru_cache(maxsize=1 << 14)
def _has_sign(text: str) -> bool:
    return any(map(currency_code, _signs(text)))


def _is_bare_price(regions: Regions, index: int) -> bool:
    """The style sheet prints the currency."""
    texts, path = regions.texts, regions.paths[index]
    if Wording.NAMED_PRICE not in path_wording(path) or "/option" in path:
        return False
    if not _is_piece(texts[index]):
        return bool(_has_own_coin(texts[index]))
    return not any(_has_sign(text) for text in texts[index + 1 : index + 4] if len(text) <= MAX_PRICE_LENGTH)


def _pieces(regions: Regions, sign: int, earliest: int) -> tuple[int, int]:
    """The regions that make one price with region `sign`."""
    texts, start, stop = regions.texts, sign, sign + 1

    def joins(index: int, piece: int) -> bool:
        close = regions.forks[index] >= max(regions.depths[index - 1], regions.depths[index]) - 2
        return close and bool(_is_piece(texts[piece])) and not _has_sign(texts[piece])

    def is_cents(piece: int) -> bool:
        """A whole price is not continued by a dash or by another number."""
        return not find_money(" ".join(texts[start:stop])) or bool(re.fullmatch(r"[.,]? ?(?:\d\d)?\*?", texts[piece]))

    while start > earliest and sign - start < 3 and not find_money(texts[sign]) and joins(start, start - 1):
        start -= 1
    while stop < len(texts) and stop - sign < 4 and not _has_cents(" ".join(texts[start:stop])):
        if not (joins(stop, stop) and is_cents(stop)):
            break
        stop += 1
    return start, stop
