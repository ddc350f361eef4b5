"""Whether a thing is new, refurbished or used."""

import re
from functools import lru_cache

from raf.values.words import CONDITIONS

NEW = "New"
REFURBISHED = "Refurbished"
USED = "Used"

LONGEST_NAME = 40
"""Marketplaces go on to explain it: "New: an item that has not been used or damaged"."""

_ALMOST_NEW = r"(?:like|as|wie|comme|como|come|als|jak) (?:new|neu|neuf|nuevo|nuovo|novo|nieuw|nowy)|neuwertig"
_is_worn = re.compile(rf"\b(?:{_ALMOST_NEW}|damaged|for parts|defekt)\b").search
_EVERYDAY_WORDS = ("used", "occasion")
_stands_apart = re.compile(
    r"(?i)(?:^|[-–(\[|,] ?|d['’])(?:used|occasion)\b(?![ -](?:look|optik|wash|for|in|with|dress))"
).search
"""A title may also say what a thing is used for, or sell jeans with a used look."""


@lru_cache(maxsize=1 << 12)
def read_condition(value: str) -> str:
    """From a field or a property that is known to give it.

    >>> [read_condition(value) for value in ("https://schema.org/UsedCondition", "Neu: unbenutzt", "Like new", "A")]
    ['Used', 'New', 'Used', '']
    """
    text = re.sub(r"^\S*(?:schema\.org/|schema:)", "", value.strip().casefold()).removesuffix("condition")
    text = text.replace("_", " ").partition(":")[0]
    named = [term.meaning for term in CONDITIONS.find(text[:LONGEST_NAME])]
    if REFURBISHED in named:
        return REFURBISHED
    return USED if _is_worn(text[:LONGEST_NAME]) else named[0] if named else ""


def condition_in_title(title: str) -> str:
    """Never `New`, which titles also say of a new model.

    >>> condition_in_title("Lumo L1 (Renewed)"), condition_in_title("New Lumo L2")
    ('Refurbished', '')
    """
    for term in CONDITIONS.find(title):
        is_everyday = title[term.start : term.end].casefold() in _EVERYDAY_WORDS
        if term.meaning != NEW and (not is_everyday or _stands_apart(title)):
            return term.meaning
    return ""
