"""What tells the variants of one model apart: colour, and the size of clothes, shoes, rings and tyres."""

import re
from typing import NamedTuple

from raf.values.colours import COLOUR_WORDS, SHADE_PREFIXES
from raf.values.quantities import find_quantities
from raf.values.tokens import TYRE_SIZE
from raf.values.vocabulary import LATIN, Vocabulary, lower
from raf.values.words import SIZE_WORDS


def _with_shades(listed: str) -> str:
    """With `dunkelblau` beside `blau`."""
    compounding = [entry for entry in listed.split() if entry.endswith(("+de", "+nl", "+sv", "+pl", "+ru"))]
    shades = (prefix + entry for entry in compounding for prefix in SHADE_PREFIXES.split())
    return " ".join((listed, *shades))


_COLOURS = Vocabulary({colour: _with_shades(listed) for colour, listed in COLOUR_WORDS.items()})

_SYSTEMS = {
    "eu": "EU",
    "eur": "EU",
    "uk": "UK",
    "us": "US",
    "usa": "US",
    "fr": "FR",
    "it": "IT",
    "jp": "JP",
    "ru": "RU",
}
_SIZE_NAMES = {"small": "S", "medium": "M", "large": "L", "one size": "ONE SIZE", "onesize": "ONE SIZE"}
LARGEST_SIZE = 188
"""Children's sizes are their height in centimetres, and end here."""
_PLAUSIBLE = {"EU": (16, 70), "UK": (1, 32), "US": (1, 32)}
"""With no word for "size" before it, a number is a size only in its system's range."""

_LETTERS = r"(?:x{1,5}[sl]|[2-8]x[sl]|[sml])"
_NAME = r"(?:(?:x{1,3}|extra|[2-6]x)[ -]?)?(?:small|large)|medium|one[ ]?size"
_NUMBER = r"\d{1,3}(?:[.,]5|[ ]?½|[ ]1/2|[ ][12]/3)?(?![.,]?\d)"
_START, _END = rf"(?<![\d{LATIN}'&])", rf"(?![\d{LATIN}'&])"
_SIZE = rf"(?P<size>{_NAME}|{_LETTERS}(?:/{_LETTERS})?|{_NUMBER}(?:[/x-]{_NUMBER}|[a-h]{{1,2}})?){_END}"
_SYSTEM = "|".join(_SYSTEMS)
_LABEL = "|".join(sorted((re.escape(lower(word)) for word in SIZE_WORDS), key=lambda word: (-len(word), word)))
_SIZE_IN_SYSTEM = rf"(?:(?P<system>{_SYSTEM})[ :.-]{{0,2}})?{_SIZE}(?:[ ]?\(?(?P<after>{_SYSTEM})\b(?![ ]?\d)\)?)?"

_LABELLED = re.compile(
    rf"{_START}(?<![а-я])(?:(?P<before>{_SYSTEM})[ ])?(?:{_LABEL}|größe|р\.|р-р|r\.)"
    rf"(?![{LATIN}](?<=[{LATIN}].))[ :.]{{0,3}}{_SIZE_IN_SYSTEM}"
)
_WAIST_AND_LENGTH = re.compile(rf"{_START}(?:w(\d\d)[ /x]{{0,3}}l(\d\d)|(\d\d)w[ /x]{{0,3}}(\d\d)l){_END}")
_WIDTH_PROFILE_AND_RIM = re.compile(rf"(?<![\d/.,])p?({TYRE_SIZE})[ ]?(?:z?rf?|[-/])[ ]?([12]\dc?)(?!\d)")
_UNLABELLED = [
    re.compile(pattern)
    for pattern in (
        rf"(?<![\w/-])(?P<system>eur?|uk|us)[ :]?(?P<size>{_NUMBER}){_END}(?![-/]|[ ]pin)",
        rf"(?<![\w/.,-])(?P<size>{_NUMBER})[ ]?(?P<system>eu|uk|us){_END}(?![ -]?[{LATIN}])",
        r"(?<![\w/.,-])(?P<size>(?:2[4-9]|3\d|4[0-4])/(?:28|3[02468]))(?![\w/.,-])",  # Waist and length.
        rf"{_START}(?P<size>{_LETTERS}|\d\d?)[ ]?(?:サイズ|사이즈|码|碼|号(?=$|\s)|beden\b)",
        r"(?<![\w-])(?P<size>x{2,5}[sl]|[2-8]xl|x{1,3}-(?:small|large)|one size)(?![\w-])",
        # These also end models' names, so they count only as a part of their own: `Shirt - XL`, `Shirt (M)`.
        rf"(?:[ ][-–|][ ]|,[ ]|[ ]\()(?P<size>{_LETTERS}|small|medium|large)(?=$|\)|,|[ ][-–/|(])",
    )
]
_FIELD = re.compile(_SIZE_IN_SYSTEM)
_follows_other_size = re.compile(r"(?:screen|display|pack|sensor|file|full|travel|family|paper|\d)[ -]?$").search
_NEARBY = 9


class ColourMention(NamedTuple):
    colour: str
    start: int
    end: int


class SizeMention(NamedTuple):
    size: str
    system: str
    """Such as `EU` or `UK`; empty if unknown. Sizes of two systems cannot be compared."""
    start: int
    end: int


def find_colours(text: str) -> list[ColourMention]:
    """The colours that a text names, by their English names.

    >>> [mention.colour for mention in find_colours("Kurtka czarna / dunkelblau")]
    ['black', 'blue']
    """
    return [ColourMention(*term) for term in _COLOURS.find(text)]


def find_size(text: str) -> SizeMention | None:
    """The size of a garment, shoe, ring or tyre in a title.

    >>> find_size("Sneaker Gr. 42,5 EU")
    SizeMention(size='42.5', system='EU', start=8, end=19)
    """
    lowered = lower(text)
    if jeans := _WAIST_AND_LENGTH.search(lowered):
        return SizeMention("/".join(filter(None, jeans.groups())), "", *jeans.span())
    if tyre := _WIDTH_PROFILE_AND_RIM.search(lowered):
        return SizeMention(" R".join(tyre.groups()).upper(), "", *tyre.span())
    for match in _LABELLED.finditer(lowered):
        is_other_size = _follows_other_size(lowered, max(0, match.start() - _NEARBY), match.start())
        is_grams = is_other_size and match[0].startswith("gr")
        if (not is_other_size or not (is_grams or is_other_size[0][0].isalpha())) and _is_size(match, text):
            return _mention(match)
    for pattern in _UNLABELLED:
        if (found := pattern.search(lowered)) and _is_size(found, text):
            mention = _mention(found)
            smallest, largest = _PLAUSIBLE.get(mention.system, (0, 0))
            if not mention.system or smallest <= _leading_number(mention.size) <= largest:
                return mention
    return None


def read_size(value: str) -> SizeMention | None:
    """The size in a field that is known to hold one. `256 GB` is none.

    >>> read_size("x-large").size
    'XL'
    """
    match = _FIELD.match(lower(value), len(value) - len(value.lstrip()))
    if match and _is_size(match, value):
        return _mention(match)
    return find_size(value)


def _is_size(match: re.Match[str], text: str) -> bool:
    start, end = match.span("size")
    is_measure = any(start <= mention.start < end for mention in find_quantities(text))
    is_width = match.string[end : end + 2].rstrip() in (" m", " w")  # Of a shoe: `Size 10 M`.
    return (is_width or not is_measure) and _leading_number(match["size"]) <= LARGEST_SIZE


def _leading_number(size: str) -> int:
    return int(digits[0]) if (digits := re.match(r"\d+", size)) else 0


def _mention(match: re.Match[str]) -> SizeMention:
    groups = match.groupdict()
    system = groups.get("system") or groups.get("before") or groups.get("after") or ""
    padding = len(match[0]) - len(match[0].lstrip(" -–/|,("))
    return SizeMention(_normalised(match["size"]), _SYSTEMS.get(system, ""), match.start() + padding, match.end())


def _normalised(size: str) -> str:
    size = re.sub(r"extra", "x", size)
    size = re.sub(r"([2-8])x(?=[ -]?[sl])", lambda repeated: "x" * int(repeated[1]), size)
    size = re.sub(rf"[ -]?({'|'.join(_SIZE_NAMES)})", lambda name: _SIZE_NAMES[name[1]], size)
    size = re.sub(r",5| ?½| 1/2", ".5", size)
    return re.sub(r"(?<=\d)[x-](?=\d)", "/", size).upper()
