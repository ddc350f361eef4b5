"""Text in any script as words in Latin letters, so that `Просепт` meets `Prosept` and `Käse` meets `Kase`."""

import re
import unicodedata
from functools import lru_cache
from sys import intern

from anyascii import anyascii

from raf.values.gtin import any_gtin
from raf.values.tokens import starts_as_tyre_size
from raf.values.words import AUDIENCES

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u309f\u3400-\u9fff\uf900-\ufaff"
"""Thai, Lao, Burmese, Khmer, Hiragana and Han, which put no spaces between words."""
_SYLLABIC = "\u30a0-\u30fa\u30fc-\u30ff\uac00-\ud7af"
"""Katakana and Hangul. A run of them is a word, which may touch a Latin one."""

_find_runs = re.compile(f"[{_UNSPACED}]+|[{_SYLLABIC}]+").sub
_is_unspaced = re.compile(f"[{_UNSPACED}]").match
_find_words = re.compile(r"\d+[.,]\d{1,2}(?![\da-z])|[a-z0-9]+").findall
_find_tokens = re.compile(r"[a-z0-9]+(?:[-/.#_][a-z0-9]+)*").findall
_close_up_groups = re.compile(r"(?<![\w.,/-])(?<!\d )\d(?: \d{3}){2,3}(?<!000)(?![.,/-]?\w| \d{3})").sub
"""A digit and then groups of three, as some makers print their part numbers. `316 318 320` is a list."""
_spell_last_letter = re.compile(r"(?<=[a-z] )[iv](?= *(?:$|[,:()]| -))").sub
"""Elsewhere than at the end of a name, `I` and `V` are more often words than numerals."""
_find_pieces = re.compile(r"[a-z]+|\d+").findall
_spell_plus = re.compile(r"(?<=[a-z0-9])\+(?![a-z0-9])").sub
_NUMERALS = {
    "ii": "2",
    "iii": "3",
    "iv": "4",
    "vi": "6",
    "vii": "7",
    "viii": "8",
    "ix": "9",
    "one": "1",
    "two": "2",
    "three": "3",
    "four": "4",
    "five": "5",
    "six": "6",
    "seven": "7",
    "eight": "8",
}
_SYNONYMS = _NUMERALS | {anyascii(word).lower(): name.lower() for name, words in AUDIENCES.items() for word in words}
_HAN_DIGITS = str.maketrans("一二三四五六七八九", "123456789")
_respell_han_ordinals = re.compile("(?<=第)[一二三四五六七八九](?![十百])").sub
_LOOK_ALIKES = "АВЕКМНОРСТХаеорсух"
_AS_LATIN = str.maketrans(_LOOK_ALIKES, "ABEKMHOPCTXaeopcyx")
_respell_mixed = re.compile(rf"\b(?=\w*[A-Za-z]|[А-Я]{{1,3}}-?\d)[A-Za-z\d{_LOOK_ALIKES}]+\b").sub
_part_scripts = re.compile("(?<=[а-я]{2})(?=[A-ZА-Я][A-Za-zа-я]|\\d)|(?<=[A-Za-z]{3})(?=[А-Яа-я]{2})").sub
_has_cyrillic = re.compile("[А-я]").search
_SOUNDS = str.maketrans("cqyjwz", "kkiivs")
_NO_APOSTROPHES = str.maketrans("", "", "'`")

SHORTEST_CODE = 3
SHORTEST_NUMERIC_CODE = 5
"""A shorter number is more often a year, a size or a count."""
LONGEST_CODE = 32


def latin(text: str) -> str:
    """Lower-case ASCII. In a script without spaces, each two neighbouring characters become a word.

    >>> latin("Просепт Käse 無線耳機")
    'prosept kase  wuxian xianer erji '

    Cyrillic letters that were typed for the Latin ones that they look like become those.

    >>> latin("Реалми С25 СМ-100 СОРТ1")
    'realmi c25 cm-100 sort1'
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.replace("™", " ").replace("®", " "))
        if _has_cyrillic(text):
            text = _respell_mixed(lambda word: word[0].translate(_AS_LATIN), _part_scripts(" ", text))
        text = _respell_han_ordinals(lambda digit: digit[0].translate(_HAN_DIGITS), text)
        text = anyascii(_find_runs(_spaced, text))
    return text.lower().translate(_NO_APOSTROPHES)


def words_of(latin_text: str) -> list[str]:
    """With one spelling for each number, and without barcodes, which are compared by themselves.

    >>> words_of("galaxy s24+ mark ii v 2.0 4006381333931")
    ['galaxy', 's24', 'plus', 'mark', '2', 'v', '2']
    """
    if "+" in latin_text:
        latin_text = _spell_plus(" plus", latin_text)
    latin_text = _spell_last_letter(lambda letter: "1" if letter[0] == "i" else "5", latin_text)
    return list(filter(None, map(_normal_word, _find_words(latin_text))))


def codes_of(latin_text: str) -> list[str]:
    """Whatever has the shape of a part number, without its punctuation.

    >>> codes_of("sony dsc-w370/b 2010 usb 2.0 nm10844/nm10844")
    ['dscw370b', 'nm10844', 'nm10844']
    >>> codes_of("brake pads 0 986 494 019, for 316 318 320")
    ['0986494019']
    """
    latin_text = _close_up_groups(lambda number: number[0].replace(" ", ""), latin_text)
    return [code for token in _find_tokens(latin_text) if not token.isalpha() for code in _codes(token)]


def pieces_of(latin_text: str) -> str:
    """Runs of letters and of digits between bars. A search in it ignores spacing, but cuts no number in two.

    >>> pieces_of("dsc w370b")
    '|dsc|w|370|b|'
    """
    return f"|{'|'.join(_find_pieces(latin_text))}|"


def by_sound(latin_text: str) -> str:
    """With one letter for those that languages and transliterations exchange.

    >>> by_sound("camera") == by_sound("kamera")
    True
    """
    return latin_text.replace("ph", "f").translate(_SOUNDS)


def is_barcode(digits: str) -> bool:
    return len(digits) >= 10 and any_gtin(digits.upper()) is not None


def _spaced(run: re.Match[str]) -> str:
    text = run[0]
    if not _is_unspaced(text):
        return f" {text} "
    return f" {' '.join(text[start : start + 2] for start in range(max(1, len(text) - 1)))} "


@lru_cache(maxsize=1 << 16)
def _normal_word(word: str) -> str:
    if not word[0].isdigit():
        return intern(_SYNONYMS.get(word, word))
    if is_barcode(word):
        return ""
    if "." in word or "," in word:
        word = word.replace(",", ".").rstrip("0").rstrip(".")
    return intern((word.lstrip("0") or "0") if word.isdigit() else word)


@lru_cache(maxsize=1 << 16)
def _codes(token: str) -> tuple[str, ...]:
    """A slash between two long codes lists them. Before a short end it gives a colour or a region."""
    if starts_as_tyre_size(token):
        return ()
    parts = token.split("/")
    if len(parts) < 2 or not all(len(part) >= SHORTEST_NUMERIC_CODE for part in parts):
        parts = [token]
    codes = ("".join(_find_pieces(part)) for part in parts)
    return tuple(intern(code) for code in codes if _is_code(code))


def _is_code(code: str) -> bool:
    shortest = SHORTEST_NUMERIC_CODE if code.isdigit() else SHORTEST_CODE
    return shortest <= len(code) <= LONGEST_CODE and not code.isalpha() and not is_barcode(code)
