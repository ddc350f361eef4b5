"""Money as shops print it."""

import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from raf.values.currencies import CODES, POINT_IS_DECIMAL, SIGN, currency_code, is_also_a_word

WHOLE_DIGITS = 14
DECIMALS = 4
"""What a price can have. Fuel and screws are priced in fractions of a cent, and markup is often not rounded at all."""
LONGEST_TEXT = 300
"""Money is sought in so many characters. In a long run of digits the search would take quadratic time."""

_NUMBER = (
    r"(?<![\d.,])\d{1,3}(?:[ '’]\d{3})+(?!\d)(?:[.,]\d+)?"  # 1 299,50
    r"|\d+(?:[.,]\d+)*"
    r"|(?<![^\s$€£])[.,]\d\d(?![\d.,])"  # .75
)
_NO_CENTS = r"(?:[.,:][-–—=]*)?"
_SIGN_FOR_MARK = rf"(?P<units>{_NUMBER})(?P<middle>€| €(?= )) ?(?P<cents>\d\d)(?![\d.,]| ?(?!TTC|HT)[%€\w])"  # 35€ 99
_NEXT_OWNS_SIGN = rf"(?<=[$£€])(?:\d| \d[\d.,]*+(?! ?(?:%|{SIGN}|[^\W\d])))"  # Pack of 2 € 49,99
_MONEY = re.compile(
    rf"{_SIGN_FOR_MARK}"
    rf"|(?P<before>{SIGN})(?:(?<=[^\W\d])\.)? ?(?P<second>{_NUMBER})"
    rf"|(?P<first>{_NUMBER}){_NO_CENTS} ?(?P<after>{SIGN})(?:(?<=\d[.,]\d\d.)|(?<=\d[.,]\d\d .)|(?!{_NEXT_OWNS_SIGN}))"
)
_SPLIT_CENTS = re.compile(r"(?<=\d)(?: ?([.,]) ?| )(?=\d\d(?![\d.,]| ?%))")
_any_number = re.compile(_NUMBER).search
_is_machine_number = re.compile(r"[0-9]+(?:\.[0-9]+)?|[0-9](?:[.,][0-9]+)?[Ee][+-]?[0-9]{1,2}").fullmatch
_is_lone_number = re.compile(rf"(?:[^\W\d]+\W*|\W*?)(?!0\d)(?:{_NUMBER})\D{{0,20}}").fullmatch  # Not "Call 0800 123".
_is_ambiguous = re.compile(r"[1-9]\d{0,2}[.,]\d{3}").fullmatch
_is_grouped = re.compile(r"\d{1,3}(?:[.,]\d{2,3})*[.,]\d{3}|\d*").fullmatch
_PLAIN = str.maketrans("\xa0\u202f\u2009\u2007\t\n\r٫٬，．", "       .,,.", "\u200b\u200e\u200f\u2060")
_PLAIN |= {ord(zero) + digit: ord("0") + digit for zero in "０٠۰०০" for digit in range(10)}
_MYRIADS = re.compile(r"(\d+(?:\.\d+)?)[万萬만] ?(\d,?\d{3}|\d{1,3})?(?= ?[円元원])")  # 1万2800円
_SMALL_COINS = re.compile(r"(?<![\w.,£$])(\d\d?)(?:(p)(?!\w)| ?¢)")
_NO_ORE = re.compile(r"(?<=\d):[-–](?! ?(?:kr|[A-Z]{3}))")  # 1 299:-
_CODE_BEFORE, _CODE_AFTER = re.compile(r"\b([A-Z]{3}) ?$"), re.compile(r" ?\(?([A-Z]{3})\b(?! ?\d)")


class Money(NamedTuple):
    amount: Decimal
    currency: str
    """An ISO 4217 code, a sign that several currencies share, or nothing."""


class PrintedMoney(NamedTuple):
    money: Money
    before: str
    after: str
    """The text on each side, up to the next amount."""


@lru_cache(maxsize=1 << 14)
def find_money(text: str, decimal_mark: str = "") -> tuple[PrintedMoney, ...]:
    """Each amount that has a currency beside it. `decimal_mark` is the shop's habit, where that is known.

    >>> [(str(found.money.amount), found.before) for found in find_money("Was £90, now £60")]
    [('90', 'Was '), ('60', ', now ')]
    """
    text = _joined(text)
    spans = [(match.span(), money) for match in _MONEY.finditer(text) if (money := _money(match, decimal_mark))]
    edges = [0, *(edge for span, _ in spans for edge in span), len(text)]
    gaps = [text[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)]
    return tuple(PrintedMoney(money, gaps[n], gaps[n + 1]) for n, (_, money) in enumerate(spans))


def read_money(text: str, decimal_mark: str = "") -> Money | None:
    """The first amount that has a currency beside it, or else the first number.

    >>> read_money("1 299,50 €")
    Money(amount=Decimal('1299.50'), currency='EUR')
    """
    if found := find_money(text, decimal_mark):
        return found[0].money
    number = _any_number(_joined(text))
    amount = _amount(number[0], decimal_mark) if number else None
    return None if amount is None else Money(amount, "")


def read_declared_money(text: str, decimal_mark: str = "") -> Money | None:
    """A price written for machines, in which a lone point is a decimal point unless the shop's habit is the comma.

    >>> [str(read_declared_money(text).amount) for text in ("224.904", "178,64", "1.29950E+03")]
    ['224.904', '178.64', '1299.50']
    """
    if _is_machine_number(text) and not (decimal_mark == "," and _is_ambiguous(text)):
        return Money(Decimal(f"{Decimal(text.replace(',', '.')):f}"), "")
    is_price = not text.startswith("-") and (find_money(text) or _is_lone_number(_joined(text)))
    return read_money(text, decimal_mark) if is_price else None


def usual_decimal_mark(prices: Iterable[str]) -> str:
    """What one shop's prices show to be its decimal mark, or nothing.

    >>> usual_decimal_mark(["1.299", "12,50"]), usual_decimal_mark(["1.299", "899"]), usual_decimal_mark(["1.299"])
    (',', ',', '')
    """
    numbers = [found[0] for text in prices if (found := _any_number(_joined(text)))]
    marks = Counter(mark for number in numbers if not _is_ambiguous(number) and (mark := _own_mark(number, "")))
    if marks:
        return max(sorted(marks), key=marks.__getitem__)
    # Whole amounts, of which the thousands have a point. Who counts tenths of a cent does not round all else.
    whole = [number for number in numbers if number.isdigit()]
    return "," if whole and max(map(len, whole)) <= 3 and any("." in number for number in numbers) else ""


def as_price(amount: Decimal) -> Decimal | None:
    """The amount with at most `DECIMALS` decimals. Zero stands for "on request", and is no price."""
    if not 0 < amount < 10**WHOLE_DIGITS:
        return None
    return (round(amount, DECIMALS) or None) if int(amount.as_tuple().exponent) < -DECIMALS else amount


def _joined(text: str) -> str:
    """With plain spaces and digits, and each amount as one number, also where its cents were set apart."""
    text = text[:LONGEST_TEXT].translate(_PLAIN)
    text = _MYRIADS.sub(lambda cut: str(int(Decimal(cut[1]) * 10_000) + int((cut[2] or "0").replace(",", ""))), text)
    text = _SMALL_COINS.sub(lambda coins: f"{'£' if coins[2] else '$'}0.{coins[1]:0>2}", _NO_ORE.sub(" kr", text))
    return _SPLIT_CENTS.sub(lambda cut: cut[1] or ("," if re.search(r"\d\.\d{3}", text) else "."), text)


def _money(match: re.Match[str], decimal_mark: str) -> Money | None:
    sign = match["middle"] or match["before"] or match["after"]
    number, currency = match["units"] or match["second"] or match["first"], currency_code(sign)
    if not currency or (is_also_a_word(sign) and number.isdigit()):
        return None
    currency = currency if currency in CODES else _code_beside(match) or currency
    amount = _amount(number, decimal_mark or ("." if currency in POINT_IS_DECIMAL else ""))
    if amount is not None and match["cents"] and amount.as_tuple().exponent == 0:
        amount = Decimal(f"{amount}.{match['cents']}")
    return None if amount is None else Money(amount, currency)


def _code_beside(match: re.Match[str]) -> str:
    """Which dollar `AUD $49` and `$49 CAD` are in."""
    beside = _CODE_BEFORE.search(match.string, 0, match.start()), _CODE_AFTER.match(match.string, match.end())
    return next((code[1] for code in beside if code and code[1] in CODES and not is_also_a_word(code[1])), "")


def _amount(number: str, decimal_mark: str) -> Decimal | None:
    """None for a date or a version, such as `1.2.2020`."""
    mark = _own_mark(number, decimal_mark)
    units, _, decimals = number.rpartition(mark) if mark else (number, "", "")
    units = re.sub("[ '’]", "", units)
    if not _is_grouped(units):
        return None
    return Decimal(f"{re.sub('[.,]', '', units) or 0}.{decimals}")


def _own_mark(number: str, usual: str) -> str:
    """The number's decimal mark, or nothing for a whole number. In `1.299` only the `usual` mark is one."""
    marks = re.findall("[.,]", number)
    if _is_ambiguous(number):
        return usual if usual in marks else ""
    return marks[-1] if marks and marks.count(marks[-1]) == 1 else ""
