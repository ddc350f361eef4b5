"""The codes in a title: whatever has the shape of an identifier."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import compress
from sys import intern

from msgspec import Struct

from raf.values.gtin import long_gtin
from raf.values.numbers import with_plain_codes
from raf.values.quantities import find_quantities
from raf.values.tokens import TOKEN, UNITS, fold, has_digit, is_quantity, squash, starts_as_tyre_size
from raf.values.words import (
    EDITION_MARKS,
    EDITIONS,
    OFFER_WORDS,
    ROMAN,
    TARGET_ENDINGS,
    TARGET_MARKS,
)

LONGEST_CODE = 32
LONGEST_AFFIX = 4
"""A word before or after a code may be part of it (`DSC W370`, `SX600 HS`) if it is no longer than this."""

SHORT_NUMBER = 4

TARGET = "for"
"""Starts a token that is about another product. All other tokens are in capitals."""

BREAK = "|"
"""Stands for the punctuation that separates the parts of a title."""

_title_tokens = re.compile(rf"{TOKEN}(?:[\"”'°%]|/[A-Z])?|(?<= )[-–](?= )|[|(\[]").findall
_is_like_a_name = re.compile(r"\d+[A-Z]|\d{4}[A-Z]{2}").fullmatch
_is_year = re.compile(r"19[5-9]\d|20[0-4]\d").fullmatch
_is_span_of_years = re.compile(r"(?:1[4-9]|20)\d\d[-/–](?:1[4-9]|20)\d\d").fullmatch
_EDITION = re.compile(r"(?:MARK|MK)(I{2,3}|IV|[2-7])")


Tokens = tuple[str, ...]


class Code(Struct, frozen=True, array_like=True, gc=False):
    value: str
    text: str


class TitleCode(Struct, frozen=True, gc=False):
    """A code in a title."""

    value: str
    text: str
    edition: str
    is_prefix_apart: bool
    """The text starts with the word before the code, which other titles write as one with it."""


def title_tokens(title: str) -> Tokens:
    """A title's tokens. Those that say what the product is `for`, up to the next break, are marked as `TARGET`."""
    folded = fold(title).replace(" W/", " WITH ")
    if "E+" in folded:  # The plus would cut the number into tokens that look like codes.
        folded = with_plain_codes(folded, long_gtin)
    tokens = tuple([intern(token) if token[0].isalnum() else BREAK for token in _title_tokens(folded)])
    has_target = not TARGET_MARKS.isdisjoint(tokens) or any(map(folded.__contains__, TARGET_ENDINGS))
    return _mark_targets(tokens) if has_target else tokens


def _mark_targets(title: Tokens) -> Tokens:
    tokens: list[str] = []
    is_target = False
    for token in title:
        if token == BREAK:
            is_target = False
        elif token in TARGET_MARKS and OFFER_WORDS.isdisjoint(tokens[-1:]):
            is_target = True
        elif is_target:
            token = intern(TARGET + squash(token))
        elif token.startswith(TARGET_ENDINGS) and tokens:
            tokens[-1] = TARGET + squash(tokens[-1])
        tokens.append(token)
    return tuple(tokens)


@lru_cache(maxsize=1 << 16)
def is_code(token: str) -> bool:
    has_shape = bool(has_digit(token)) and token[-1].isalnum() and len(token) <= LONGEST_CODE
    return (
        has_shape
        and not token.startswith(TARGET)
        and not (is_quantity(token) or is_amount(token) or _is_span_of_years(token) or starts_as_tyre_size(token))
    )


@lru_cache(maxsize=1 << 16)
def is_amount(text: str) -> bool:
    """Whether the text starts with a number, and ends with its unit.

    Many models are named by a number and a letter or two, so there only a weight or a volume counts.

    >>> [is_amount(text) for text in ("215G", "500МЛ", "100 - 240 V", "1909W", "550D")]
    [True, True, True, False, False]
    """
    amounts = find_quantities(text) if text[:1].isdigit() and not text[-1].isdigit() else []
    if not amounts or amounts[-1].end < len(text):
        return False
    return not _is_like_a_name(text) or amounts[-1].quantity.unit in ("g", "ml")


def is_year(code: str) -> bool:
    """One in which goods on sale may have been made."""
    return bool(_is_year(code))


def is_short_number(code: str) -> bool:
    """Such a number may be a year, a size or a count."""
    return code.isdigit() and len(code) <= SHORT_NUMBER


def mentions(tokens: Tokens, written: Container[str], brands: Container[str]) -> Iterator[TitleCode]:
    """The codes among a title's tokens. Neighbours join only into a value that is `written` as one somewhere."""
    padded = (BREAK, BREAK, *tokens, BREAK, BREAK, BREAK)
    end = 0
    for index, token in compress(enumerate(tokens, start=2), map(is_code, tokens)):
        if index < end:
            continue
        before, value = padded[index - 1], squash(token)
        if _is_measure(padded, index) or (is_year(token) and before not in brands and before + value not in written):
            continue
        may_join = (
            before.isalpha()
            and before.isupper()
            and before not in brands
            and (len(before) <= LONGEST_AFFIX or value.isdigit())
        )
        has_prefix = may_join and before + value in written
        value = before + value if has_prefix else value
        if len(value) < (3 if value.isdigit() else 2):
            continue
        edition = _edition(padded[index + 1], padded[index + 2])
        if not edition and padded[index + 1].isalpha() and padded[index + 2] in EDITION_MARKS:  # 5D SLR Mark II
            edition = _edition(padded[index + 2], padded[index + 3])
        suffixes = 0 if edition else _suffixes(value, padded[index + 1 : index + 4], written)
        end = index + 1 + suffixes
        text = " ".join([part for part in padded[index - has_prefix : end] if part != BREAK])
        end += bool(edition) + (bool(edition) and padded[index + 1] in EDITION_MARKS)
        yield TitleCode(squash(text), text, edition, has_prefix)


def _is_measure(padded: Tokens, index: int) -> bool:
    """Whether the token is the number of `500 ML`, the first of `100 - 240 V`, or the second of `1920 X 1080`."""
    token, following = padded[index], padded[index + 1]
    if token.isdigit() and (following in UNITS or (padded[index - 1] == "X" and padded[index - 2][0].isdigit())):
        return True
    if not token[0].isdigit() or not token[-1].isdigit():
        return False
    if following == BREAK and padded[index + 2].isdigit():
        return len(find_quantities(f"{token} - {padded[index + 2]} {padded[index + 3]}")) == 2
    return following.isalpha() and is_amount(f"{token} {following}")


def _suffixes(value: str, following: Tokens, written: Container[str]) -> int:
    """How many of the following tokens belong to the code. A short number is more likely a size: `V1 10 MP`."""
    count = 0
    for index, token in enumerate(following, start=1):
        if token != BREAK:
            if not token.isalnum() or (len(token) > LONGEST_AFFIX and not is_code(token)):
                break
            value += token
            if value in written and not (token.isdigit() and len(token) < 3 and token[0] != "0"):
                count = index
    return count


def _edition(word: str, following: str) -> str:
    if word in EDITION_MARKS and (following in EDITIONS or following in ROMAN):
        return ROMAN.get(following, following)
    if word.startswith("M") and (match := _EDITION.fullmatch(word)):
        return ROMAN.get(match[1], match[1])
    return word if word in EDITIONS else ""
