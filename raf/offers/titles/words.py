"""The words by which titles are compared: colours in one language, and each number as one word with its unit."""

import re
from collections.abc import Collection, Container
from sys import intern

from raf.offers.titles.codes import Tokens
from raf.values.tokens import UNITS, squash
from raf.values.words import COLOURS, SIZE, SIZE_WORDS

_is_size = re.compile(r"\d\d?(?:[.,/]\d+)?|X{0,3}[SL]|M").fullmatch
_is_count = re.compile(r"\d\d?X").fullmatch


class Wording:
    """Looks at each token of the crawl once, however many titles have it."""

    def __init__(self, vocabulary: Collection[str]) -> None:
        self._words = {token: COLOURS.get(token) or intern(squash(token)) for token in vocabulary}
        self._followers = {token for token in vocabulary if token in UNITS or _is_size(token) or _is_amount(token)}

    def words(self, tokens: Tokens, left_out: Container[str]) -> list[str]:
        words: list[str] = []
        for token in tokens:
            if token in self._followers and words and (joined := _joined(words[-1], token)):
                words[-1:] = map(intern, joined)
            elif token not in left_out:
                words.append(self._words[token])
        return words


def _joined(word: str, token: str) -> tuple[str, ...]:
    """What a word and the next token say together, if they belong together."""
    if token in UNITS and word.isdigit():
        return (word + token,)
    if word in SIZE_WORDS and _is_size(token):
        return (squash(token) + SIZE,)
    if _is_amount(token) and _is_count(word):  # 6 x 1kg
        return "MULTIPACK", squash(token)
    return ()


def _is_amount(token: str) -> bool:
    return token[0].isdigit() and token.endswith(("G", "L"))
