"""Attribute values, read so that two spellings of one value can be told from two values."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from ftfy import fix_encoding

from raf.values.measures import JOINS, Measure, split_measures
from raf.values.units import Unit

MAX_COMPARED_LENGTH = 400
"""Longer values are prose, which agrees only where it is copied. Their beginning is enough to see that."""

_YES = "yes y true ja oui si sim tak ano igen evet da да ναι نعم כן 是 有 はい あり 예 있음 ✓ ✔"
_NO = "no n false none nein keine non nao nee nej nie ne nem hayır nu brak нет όχι لا לא 否 无 いいえ なし 없음 ✗ ✘"
_UNKNOWN = (
    "na nd tbd tba null unknown unspecified notspecified notapplicable notavailable doesnotapply noinfo nodata "
    "noinformation unbekannt ka keineangabe nichtzutreffend nichtverfugbar nonspecifie nonapplicable inconnu "
    "noaplicable noespecificado nonspecificato nondisponibile nonapplicabile nvt onbekend brakdanych niedotyczy "
    "неуказано нетданных"
)
# A comma between digits belongs to a number, and a slash without spaces to a unit, a ratio or a name.
_ITEM_BREAK = re.compile(r"\s*(?:[;|¦\n•]|\s/\s|,(?!\d)|(?<!\d),)\s*")
_REMARK = re.compile(r"(?<=\S)\s*(?:\([^()]*\)|\[[^\[\]]*\])")
_WORD = re.compile(r"[^\W_]+|[✓✔✗✘]|(?<=\w)\+(?!\w)\+*")
# So many digits are a barcode or an ISBN, not an amount. Leading zeros only pad it.
_CODE = re.compile(r"0*([1-9][0-9]{9,})")
# Before a number. The `>` of `<li>1 x HDMI` ends a tag.
_BOUND = re.compile(
    r"""(?:(?P<below>[<≤]|\b(?:less\ than|under|below|weniger\ als|unter|moins\ de|menos\ de|менее))
      |(?P<above>≥|(?<![\w"/])>|\b(?:more\ than|over|mehr\ als|über|plus\ de|más\ de|более))
      |±|\+/?-|-/\+)(?==?\s*$)""",
    re.VERBOSE | re.IGNORECASE,
)
_is_or_more = re.compile(r"\+\s").match
_may_be_misdecoded = re.compile("[ÂÃâÐÑÅÄ]").search
_ACCENTS = dict.fromkeys(range(0x300, 0x370))


def words(text: str) -> list[str]:
    """Without case or accents. A trailing plus is a word, since energy class A+ is not A."""
    return _WORD.findall(unicodedata.normalize("NFKD", text.casefold().replace("×", "x")).translate(_ACCENTS))


_ANSWERS = dict.fromkeys(words(_YES), "yes") | dict.fromkeys(words(_NO), "no")
_NOTHING = frozenset({"", *_UNKNOWN.split()})


class ValueItem(NamedTuple):
    """A single value, or one entry of a list."""

    skeleton: str
    """Its words run together, with `#` in the place of each measure, and `<#` for one that is a bound."""
    measures: tuple[Measure, ...]
    bounds: tuple[str, ...]
    """For each measure `<`, `>`, `±` or nothing."""
    words: tuple[str, ...]
    text: str

    def agrees(self, other: "ValueItem") -> bool:
        return self.skeleton == other.skeleton and all(map(Measure.agrees, self.measures, other.measures))


class AttributeValue(NamedTuple):
    items: tuple[ValueItem, ...]
    """Sorted, without repeats. A list's order says nothing."""
    text: str
    remarks: tuple[ValueItem, ...] = ()
    """What stands in brackets."""

    @property
    def answer(self) -> bool | None:
        """For a yes or a no, which."""
        return {"yes": True, "no": False}.get(self.items[0].skeleton) if len(self.items) == 1 else None

    @property
    def measure(self) -> Measure | None:
        """For a value that is one measure and nothing else, that measure."""
        return self.items[0].measures[0] if len(self.items) == 1 and self.items[0].skeleton == "#" else None

    @property
    def unit(self) -> Unit | None:
        """For a value that is one measure or one bound, its unit."""
        is_single = len(self.items) == 1 and self.items[0].skeleton.lstrip("<>±") == "#"
        return self.items[0].measures[0].unit if is_single else None

    def agrees(self, other: "AttributeValue") -> bool:
        """Whether they are two spellings of one value."""
        return len(self.items) == len(other.items) and all(map(ValueItem.agrees, self.items, other.items))


@lru_cache(maxsize=1 << 16)
def read_value(text: str, decimal_mark: str = ".") -> AttributeValue | None:
    """None for text that says nothing, such as `n/a`. Remarks in brackets are not compared: `61 cm (24")`."""
    if _may_be_misdecoded(text):
        text = fix_encoding(text)  # Shops publish `178Â°` themselves, so no decoding of the page could mend it.
    compared = unicodedata.normalize("NFKC", text[:MAX_COMPARED_LENGTH].replace("º", "°"))
    items: dict[object, ValueItem] = {}
    for part in _ITEM_BREAK.split(_REMARK.sub("", compared)):
        item = _read_item(part, decimal_mark)
        if item.skeleton not in _NOTHING:
            items.setdefault((item.skeleton, tuple(measure.magnitude for measure in item.measures)), item)
    if not items:
        return None
    remarks = (_read_item(remark.strip()[1:-1], decimal_mark) for remark in _REMARK.findall(compared))
    return AttributeValue(tuple(sorted(items.values(), key=_item_order)), " ".join(text.split()), tuple(remarks))


def _read_item(text: str, decimal_mark: str) -> ValueItem:
    if code := _CODE.fullmatch(text.strip()):
        return ValueItem(code[1], (), (), (code[1],), code[0])
    pieces, measures = split_measures(text, decimal_mark)
    bounds = tuple(map(_bound, pieces, [*pieces[1:-1], pieces[-1] + " "]))[: len(measures)]
    worded = [words(_BOUND.sub("", piece)) for piece in pieces[:-1]] + [words(pieces[-1])]
    for between in range(1, len(measures)):
        if pieces[between].strip(" +").lower() in JOINS:
            worded[between] = []
    before = ["".join(part) + bound + "#" for part, bound in zip(worded, bounds, strict=False)]
    skeleton = "".join([*before, *worded[-1]])
    if answer := _ANSWERS.get(skeleton):
        return ValueItem(answer, (), (), (answer,), answer)
    return ValueItem(skeleton, tuple(measures), bounds, tuple(word for part in worded for word in part), text.strip())


def _bound(before: str, after: str) -> str:
    """`< 5 W` is not 5 W, nor is `3+` 3. Shops write `≤` and `<` alike."""
    if sign := _BOUND.search(before):
        return "<" if sign["below"] else ">" if sign["above"] else "±"
    return ">" if _is_or_more(after) else ""


def _item_order(item: ValueItem) -> tuple[str, list[float]]:
    return item.skeleton, [measure.magnitude for measure in item.measures]
