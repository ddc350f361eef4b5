"""Which words of a title another title lacks, as they are printed."""

from typing import NamedTuple

from raf.match.words import latin, pieces_of

MOST_PIECES = 8
"""Of a code, such as the three of `EN-EL10`."""


class Word(NamedTuple):
    text: str
    is_own: bool
    """The other title lacks it, in any case, spacing or script."""


def marked_words(title: str, other: str) -> list[Word]:
    theirs = _pieces(other)
    runs = {"".join(theirs[at : at + length]) for at in range(len(theirs)) for length in range(1, MOST_PIECES + 1)}
    words = ((word, _pieces(word)) for word in title.split())
    return [Word(word, "".join(pieces) not in runs and not _is_phrase_of(pieces, runs)) for word, pieces in words]


def _is_phrase_of(pieces: list[str], runs: set[str]) -> bool:
    """`Black/Red` is as good as `Red, Black`, but `W370` is not `W350 370g`."""
    return all(piece.isalpha() and piece in runs for piece in pieces)


def _pieces(text: str) -> list[str]:
    return list(filter(None, pieces_of(latin(text)).split("|")))


def own_words(title: str, other: str) -> list[str]:
    return list(dict.fromkeys(word.text.strip(",;()") for word in marked_words(title, other) if word.is_own))
