"""Ways to compare crawled text that ignore how a site punctuates it."""

import re

SEPARATORS = " :：|,;>»›•·–—"
"""What templates print between a name, a value and the next value."""
COLONS = (":", "：")

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_WORD = re.compile(r"[^\W_]+")
_NAME_PART = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_DIGIT = re.compile(r"[0-9]")


def squash(text: str) -> str:
    """The letters and digits alone, in lower case."""
    return _NOT_ALPHANUMERIC.sub("", text.casefold())


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def name_words(name: str) -> list[str]:
    """The words of an id or a class: `lblStreetAddress` has three."""
    return [part.lower() for part in _NAME_PART.findall(name)]


def has_digit(text: str) -> bool:
    return _DIGIT.search(text) is not None


def overlap(first: set[str], second: set[str]) -> float:
    """Dice's coefficient."""
    return 2 * len(first & second) / (len(first) + len(second)) if first and second else 0.0
