"""The codes in a cell or an address: whatever has the shape of an identifier."""

import re
from collections.abc import Sequence
from functools import lru_cache
from sys import intern

from raf.offers.titles.codes import LONGEST_AFFIX, LONGEST_CODE, Code, is_amount, is_code
from raf.page.cells import MOST_WORDS, split_list
from raf.page.places import Place
from raf.page.sources import Column
from raf.values.gtin import any_gtin, long_gtin
from raf.values.numbers import with_plain_codes
from raf.values.tokens import TOKEN, fold, has_digit, squash
from raf.values.words import GTIN_LABELS

GTIN_SHARE = 0.6
"""A column holds GTINs if this share of its values has a right check digit. Chance gives a tenth."""

_tokens = re.compile(TOKEN).findall
_URL_ATOM = rf"(?:[A-Z]{{0,12}}[0-9][0-9A-Z]{{0,13}}|[A-Z]{{1,{LONGEST_AFFIX}}})(?![0-9A-Z])"
_url_stretches = re.compile(rf"(?<![0-9A-Z]){_URL_ATOM}(?:-{_URL_ATOM})*").findall
_is_list_of_numbers = re.compile(r"\d{1,3}(?:,\d{3})+").fullmatch

PossibleCodes = tuple[Code, ...]
"""The ways to read one entry of a region, of which an extractor selects one."""

is_one_code = re.compile(r"\S+|(?=(?:\D*\d){7}|[A-Z]{1,2} \d{3})[0-9A-Z]+(?:[ ./-][0-9A-Z]+)+").fullmatch
"""One token, or groups of digits and capitals such as `4 006381 333931` and `W 712/75`."""


def read_cell(place: Place, text: str, are_gtins: bool) -> Sequence[PossibleCodes]:
    """The entries of a cell, or the one of an address."""
    if place.kind == "url":
        return [codes] if (codes := url_codes(text)) else []
    return cell_codes(text, are_gtins)


def names_gtins(place: Place) -> bool:
    return not GTIN_LABELS.isdisjoint(place.label.split())


def holds_gtins(column: Column) -> bool:
    if column.place.kind in ("title", "url"):
        return False
    if names_gtins(column.place):
        return True
    sample = set(column.texts[:50])
    valid = sum(any_gtin(squash(with_plain_codes(fold(text)))) is not None for text in sample)
    return len(sample) > 3 and valid >= GTIN_SHARE * len(sample)


@lru_cache(maxsize=1 << 17)
def cell_codes(text: str, are_gtins: bool) -> tuple[PossibleCodes, ...]:
    """For each entry of a cell, the ways to read it: as a whole first, then token by token."""
    if are_gtins or not _is_list_of_numbers(text):
        text = with_plain_codes(text, any_gtin if are_gtins else long_gtin)
    return tuple([codes for part in split_list(text) if (codes := _entry_codes(part.strip(), are_gtins))])


def url_codes(tail: str) -> PossibleCodes:
    """An address joins words and the atoms of a code with the same dash, so each short run of atoms may be one."""
    codes = []
    for stretch in _url_stretches(fold(tail).replace("_", "-")):
        parts = stretch.split("-")[-MOST_WORDS * 2 :]
        for length in (3, 2, 1):
            for start in range(len(parts) - length + 1):
                run = parts[start : start + length]
                if len(value := "".join(run)) > LONGEST_AFFIX and not value.isalpha():
                    codes.append(Code(long_gtin(value) or value, "-".join(run)))
    return tuple(codes)


def _entry_codes(text: str, are_gtins: bool) -> PossibleCodes:
    tokens = _tokens(fold(text))
    read_gtin = any_gtin if are_gtins else long_gtin
    whole = squash("".join(tokens))
    if gtin := read_gtin(whole):
        return (Code(intern(gtin), text),)
    if is_amount(text):
        return ()
    if len(tokens) > 1 and tokens[0].lower() in GTIN_LABELS and (gtin := any_gtin(squash("".join(tokens[1:])))):
        return (Code(intern(gtin), " ".join(tokens[1:])),)
    if len(tokens) == 1:
        is_usable = is_code(tokens[0]) or (text.isupper() and not has_digit(whole) and 4 < len(whole) <= LONGEST_CODE)
        return (Code(intern(whole), text),) if is_usable and len(whole) > 1 else ()
    singles = [Code(read_gtin(squash(token)) or squash(token), token) for token in tokens if is_code(token)]
    if not singles or len(tokens) > MOST_WORDS:
        return ()
    return (Code(whole, text), *(code for code in singles if len(code.value) > 3))
