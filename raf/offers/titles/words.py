"""The words by which titles are compared: colours in one language, and each number as one word with its unit."""

import re
from collections.abc import Container
from functools import lru_cache
from sys import intern

from raf.offers.titles.codes import BREAK, Tokens
from raf.values.tokens import UNITS, squash
from raf.values.words import COLOURS, SIZE, SIZE_WORDS

_is_size = re.compile(r"\d\d?(?:[.,/]\d+)?|X{0,3}[SL]|M").fullmatch
_is_count = re.compile(r"\d\d?X").fullmatch


def title_words(tokens: Tokens, left_out: Container[str] = ()) -> list[str]:
    """In the title's order, without the tokens that are `left_out`.

    >>> title_words(("LUMO", "K-200", "|", "SCHWARZ", "500", "ML"))
    ['LUMO', 'K200', 'BLACK', '500ML']
    """
    words: list[str] = []
    for token in tokens:
        word, may_follow = _word(token)
        if may_follow and words and (joined := _joined(words[-1], token)):
            words[-1:] = map(intern, joined)
        elif token != BREAK and token not in left_out:
            words.append(word)
    return words


@lru_cache(maxsize=1 << 17)
def _word(token: str) -> tuple[str, bool]:
    """The token as a word, and whether it may belong to the word before."""
    return COLOURS.get(token) or intern(squash(token)), bool(token in UNITS or _is_size(token) or _is_amount(token))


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
