"""What a text looks like, whatever it says: the slides' lexicon and pattern features."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

MAX_TOKENS = 16
"""The start of a long text says enough about it."""

_TOKEN = re.compile(r"\d+|[^\W\d_]+|\S")
_PATTERNS = {
    "money": re.compile(r"[$€£¥₹]\s?\d|\d\s?[€£]"),
    "date": re.compile(
        r"\b\d{1,2}[-/.]\d{1,2}[-/.](?:\d\d){1,2}\b|\b\d{4}-\d\d-\d\d\b"
        r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d",
        re.IGNORECASE,
    ),
    "year": re.compile(r"\b(?:19|20)\d\d\b"),
    "time": re.compile(r"\b\d{1,2}(?::\d\d|\s?[ap]\.?m\b)", re.IGNORECASE),
    "day": re.compile(r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b", re.IGNORECASE),
    "dashed digits": re.compile(r"\d-\d"),
    "address": re.compile(r"https?://|www\.|\w\.(?:com|org|net|edu|gov)\b"),
    "mail": re.compile(r"\w@\w"),
}


def bucket(value: float, bounds: Sequence[float]) -> int:
    """The number of bounds that the value exceeds."""
    return bisect_left(bounds, value)


@lru_cache(maxsize=1 << 15)
def shape_features(text: str) -> tuple[str, ...]:
    tokens = _TOKEN.findall(text)
    kinds = [_kind(token) for token in tokens[:MAX_TOKENS]]
    wordy = [token for token in tokens if token.isalpha()]
    digits = sum(character.isdigit() for character in text)
    runs = [kind for before, kind in pairwise(["", *kinds]) if kind != before]
    features = [
        f"words={bucket(text.count(' ') + 1, (1, 2, 4, 7, 12, 25, 50))}",
        f"length={bucket(len(text), (3, 8, 20, 50, 150))}",
        f"digits={bucket(digits, (0, 2, 4, 6, 9, 11, 13))}",
        f"digit share={bucket(digits / max(1, len(text)), (0, 0.2, 0.5))}",
        f"capitals={bucket(sum(word[0].isupper() for word in wordy) / len(wordy), (0.2, 0.7)) if wordy else '-'}",
        f"shape={' '.join(runs[:8])}",
        *(f"has={kind}" for kind in kinds),
        *(f"pair={first} {second}" for first, second in pairwise(["^", *kinds, "$"])),
        *(f"pattern={name}" for name, pattern in _PATTERNS.items() if pattern.search(text[:200])),
    ]
    return tuple(dict.fromkeys(features))


@lru_cache(maxsize=1 << 15)
def word_features(text: str) -> tuple[str, ...]:
    tokens = _TOKEN.findall(text.casefold())[:MAX_TOKENS]
    return tuple(dict.fromkeys(f"word={token}" for token in tokens if token.isalpha()))


def _kind(token: str) -> str:
    if token.isdigit():
        return f"9x{min(len(token), 6)}"
    if not token.isalpha():
        return token
    return f"AAx{min(len(token), 3)}" if token.isupper() else "Aa" if token[0].isupper() else "a"
