"""Which words of a title another title lacks, as they are printed."""

from typing import NamedTuple

from raf.match.words import latin, pieces_of


class Word(NamedTuple):
    text: str
    is_own: bool
    """The other title lacks it, in any case, spacing or script."""


def marked_words(title: str, other: str) -> list[Word]:
    theirs = pieces_of(latin(other))
    pieces = ((word, pieces_of(latin(word))) for word in title.split())
    return [Word(word, bool(own.strip("|")) and own not in theirs) for word, own in pieces]


def own_words(title: str, other: str) -> list[str]:
    return list(dict.fromkeys(word.text.strip(",;()") for word in marked_words(title, other) if word.is_own))
