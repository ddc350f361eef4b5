"""Finding the words of a list in a text, in any letter case, inflection and script."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

UNSPACED = "\u0e00-\u0eff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Thai, Lao, Japanese, Chinese and Korean, where no space need end a word. For use inside a character class."""

LATIN = "a-zß-öø-ɏḀ-ỿ"
WORD = rf"(?:[{LATIN}]+|[\u0900-\u0963]+|[^\W\d_{LATIN}{UNSPACED}]+)"
"""A word of a lowered text, in a script with spaces. It ends where the script changes."""

ENDINGS = {
    "s": "- s",
    "de": "- e er es en em",
    "fr": "- e s es",
    "es": "o a os as",
    "it": "o a i e",
    "nl": "- e",
    "sv": "- a t e",
    "pl": "y a e o i ie ego iego ej iej ym im ych ich ą",
    "cs": "ý á é í ou ého y a e",
    "ru": "ый ий ой ая яя ое ее ые ие ого его ом ем ую ых о е а і",
    "el": "ο η α οσ εσ οι",
    "ar": "- ة",
    "noun": "- а ы и у е ов ів ей ом a y i u e ów ů",
}
"""In a list, `czarn+pl` stands for `czarny`, `czarna` and so on. A dash is the bare stem."""

SHORTEST_UNACCENTED = 5
"""Shops drop accents, but a shorter word without them is too often another word: Vietnamese `đỏ` is not `do`."""

_PLAIN_FORMS = str.maketrans("İ×٫٬ёЁάέήίόύώΆΈΉΊΌΎΏςΣأإآ״’\u3000", "ix.,ееαεηιουωαεηιουωσσااا\"' ")
_PLAIN_FORMS |= {full_width: full_width - 0xFEE0 for full_width in range(0xFF01, 0xFF5F)}
_PLAIN_FORMS |= {zero + digit: ord("0") + digit for zero in (0x660, 0x6F0, 0x966, 0xE50) for digit in range(10)}
_words = re.compile(WORD).finditer
has_unspaced_script = re.compile(f"[{UNSPACED}]").search


@lru_cache(maxsize=16)
def lower(text: str) -> str:
    """In lower case with plain digits, character for character, so that a span holds for both texts.

    >>> lower("５００ＭＬ ΜΑΎΡΟ")
    '500ml μαυρο'
    """
    return text.lower() if text.isascii() else text.translate(_PLAIN_FORMS).lower()


def spellings(listed: str) -> Iterator[str]:
    """Every form of the words in a list. An underscore is a space.

    >>> list(spellings("zwart+nl rose_gold żółty"))
    ['zwart', 'zwarte', 'rose gold', 'żółty', 'zolty']
    """
    for entry in listed.split():
        stem, _, language = entry.replace("_", " ").partition("+")
        for ending in ENDINGS[language].split() if language else "-":
            word = lower(stem + ending.strip("-"))
            yield word
            if len(word) >= SHORTEST_UNACCENTED and (plain := _unaccented(word)) != word and plain.isascii():
                yield plain


def _unaccented(word: str) -> str:
    letters = unicodedata.normalize("NFD", word.replace("ł", "l").replace("ı", "i").replace("ß", "ss"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


class Term(NamedTuple):
    meaning: str
    start: int
    end: int


class Vocabulary:
    """Lists of words and two-word phrases, each list under its meaning.

    >>> Vocabulary({"red": "rot+de 赤"}).find("Rotes Brot, 赤い")
    [Term(meaning='red', start=0, end=5), Term(meaning='red', start=12, end=13)]
    """

    def __init__(self, lists: Mapping[str, str]) -> None:
        """Words under the empty meaning are not reported. They hide the words inside them: `金属` is not `金`."""
        self.meanings = {word: meaning for meaning, listed in lists.items() for word in spellings(listed)}
        self._first_words = {word.partition(" ")[0] for word in self.meanings}
        unspaced = sorted(filter(has_unspaced_script, self.meanings), key=len, reverse=True)
        self._unspaced = re.compile("|".join(unspaced) or "(?!)")

    def find(self, text: str) -> list[Term]:
        lowered = lower(text)
        terms = list(self._spaced_terms(lowered))
        if not lowered.isascii() and has_unspaced_script(lowered):
            terms += (Term(self.meanings[match[0]], *match.span()) for match in self._unspaced.finditer(lowered))
            terms.sort(key=lambda term: term.start)
        return [term for term in terms if term.meaning]

    def _spaced_terms(self, lowered: str) -> Iterator[Term]:
        end = 0
        for word in _words(lowered):
            if word[0] not in self._first_words or word.start() < end:
                continue
            second = next(_words(lowered, word.end()), None)
            is_adjacent = second and lowered[word.end() : second.start()] in (" ", "-")
            if second and is_adjacent and (phrase := f"{word[0]} {second[0]}") in self.meanings:
                end = second.end()
                yield Term(self.meanings[phrase], word.start(), end)
            elif word[0] in self.meanings:
                yield Term(self.meanings[word[0]], *word.span())
