"""Invented names in three scripts, and GTINs. There are millions of names, so a larger crawl has more words."""

from random import Random

from raf.example.goods.vocabulary import Term

_VOWELS = ("aiueo", "аиуео")
# A consonant in Latin and Cyrillic letters, and its five syllables in katakana.
_CONSONANTS = (
    ("b", "б", "バビブベボ"),
    ("g", "г", "ガギグゲゴ"),
    ("k", "к", "カキクケコ"),
    ("l", "л", "ラリルレロ"),
    ("m", "м", "マミムメモ"),
    ("n", "н", "ナニヌネノ"),
    ("p", "п", "パピプペポ"),
    ("r", "р", "ラリルレロ"),
    ("s", "с", "サシスセソ"),
    ("t", "т", "タチツテト"),
    ("v", "в", "バビブベボ"),
    ("z", "з", "ザジズゼゾ"),
)
_SYLLABLES = tuple(
    (latin + _VOWELS[0][vowel], cyrillic + _VOWELS[1][vowel], katakana[vowel])
    for latin, cyrillic, katakana in _CONSONANTS
    for vowel in range(5)
)
_CLOSINGS = (("n", "н", "ン"), ("r", "р", "ル"), ("l", "л", "ル"), ("s", "с", "ス"), ("x", "кс", "クス"))
_CLOSED_SHARE = 0.35


def invent_term(random: Random) -> Term:
    """A name such as "Kelmora", which Russian and Japanese shops print as it is or in their own script."""
    sounds = []
    for syllable in random.choices(_SYLLABLES, k=random.choice((2, 3, 3))):
        sounds += [syllable, random.choice(_CLOSINGS)] if random.random() < _CLOSED_SHARE else [syllable]
    latin, cyrillic, katakana = ("".join(script).capitalize() for script in zip(*sounds, strict=True))
    return f"{latin}|{latin}|{latin}|{latin};{cyrillic}|{latin};{katakana}"


def with_check_digit(digits: str) -> str:
    """Twelve digits as a GTIN-13.

    >>> with_check_digit("400638133393")
    '4006381333931'
    """
    total = sum(map(int, digits[::2])) + 3 * sum(map(int, digits[1::2]))
    return f"{digits}{-total % 10}"
