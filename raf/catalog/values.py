"""Attribute values, read so that two spellings of one value can be told from two values."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from raf.catalog.quantities import Quantity, split_quantities
from raf.catalog.units import Unit

MAX_COMPARED_LENGTH = 400
"""Longer values are prose, which agrees only where it is copied. Their beginning is enough to see that."""

_YES = "yes y true ja oui si sim tak ano igen evet da да 是 有 はい あり ✓ ✔"
_NO = "no n false none nein non nao nee nej nie ne nem hayır nu нет 否 无 いいえ なし ✗ ✘"
_UNKNOWN = "na nd tbd tba null unknown notspecified notapplicable notavailable doesnotapply unbekannt ka keineangabe"
# A comma between digits belongs to a number, and a slash without spaces to a unit, a ratio or a name.
_ITEM_BREAK = re.compile(r"\s*(?:[;|¦\n•]|\s/\s|,(?!\d)|(?<!\d),)\s*")
_REMARK = re.compile(r"(?<=\S)\s*\([^()]*\)")
_WORD = re.compile(r"[^\W_]+|[✓✔✗✘]|(?<=\w)\+(?!\w)\+*")
# So many digits are a barcode or an ISBN, not an amount. Leading zeros only pad it.
_CODE = re.compile(r"0*([1-9][0-9]{9,})")
# Before a number. The `>` of `<li>1 x HDMI` ends a tag.
_BOUND = re.compile(r"""(?:[<≤≥±]|(?<![\w"/])>|\+/-)(?==?\s*$)""")
_BOUND_SPELLINGS = {"≤": "<", "≥": ">", "+/-": "±"}
_ACCENTS = dict.fromkeys(range(0x300, 0x370))


def words(text: str) -> list[str]:
    """Without case or accents. A trailing plus is a word, since energy class A+ is not A."""
    return _WORD.findall(unicodedata.normalize("NFKD", text.casefold().replace("×", "x")).translate(_ACCENTS))


_ANSWERS = dict.fromkeys(words(_YES), "yes") | dict.fromkeys(words(_NO), "no")
_NOTHING = frozenset({"", *_UNKNOWN.split()})


class Item(NamedTuple):
    """A single value, or one entry of a list."""

    skeleton: str
    """Its words run together, with `#` in the place of each quantity, and `<#` for one that is a bound."""
    quantities: tuple[Quantity, ...]
    words: tuple[str, ...]
    text: str

    def agrees(self, other: "Item") -> bool:
        return self.skeleton == other.skeleton and all(map(Quantity.agrees, self.quantities, other.quantities))


class Value(NamedTuple):
    items: tuple[Item, ...]
    """Sorted, without repeats. A list's order says nothing."""
    text: str

    @property
    def answer(self) -> bool | None:
        """For a yes or a no, which."""
        return {"yes": True, "no": False}.get(self.items[0].skeleton) if len(self.items) == 1 else None

    @property
    def quantity(self) -> Quantity | None:
        """For a value that is one quantity and nothing else, that quantity."""
        return self.items[0].quantities[0] if len(self.items) == 1 and self.items[0].skeleton == "#" else None

    @property
    def unit(self) -> Unit | None:
        """For a value that is one quantity or one bound, its unit."""
        is_single = len(self.items) == 1 and self.items[0].skeleton.lstrip("<>±") == "#"
        return self.items[0].quantities[0].unit if is_single else None

    def agrees(self, other: "Value") -> bool:
        return len(self.items) == len(other.items) and all(map(Item.agrees, self.items, other.items))


@lru_cache(maxsize=1 << 16)
def read_value(text: str, decimal_mark: str = ".") -> Value | None:
    """None for text that says nothing, such as `n/a`. Remarks in brackets are not compared: `61 cm (24")`."""
    plain = unicodedata.normalize("NFKC", _REMARK.sub("", text[:MAX_COMPARED_LENGTH]))
    items: dict[object, Item] = {}
    for part in _ITEM_BREAK.split(plain):
        item = _read_item(part, decimal_mark)
        if item.skeleton not in _NOTHING:
            items.setdefault((item.skeleton, tuple(quantity.magnitude for quantity in item.quantities)), item)
    if not items:
        return None
    return Value(tuple(sorted(items.values(), key=_item_order)), " ".join(text.split()))


def _read_item(text: str, decimal_mark: str) -> Item:
    if code := _CODE.fullmatch(text.strip()):
        return Item(code[1], (), (code[1],), code[0])
    pieces, quantities = split_quantities(text, decimal_mark)
    worded = [words(piece) for piece in pieces]
    before = ["".join(part) + _bound(piece) + "#" for part, piece in zip(worded[:-1], pieces, strict=False)]
    skeleton = "".join([*before, *worded[-1]])
    if answer := _ANSWERS.get(skeleton):
        return Item(answer, (), (answer,), answer)
    return Item(skeleton, tuple(quantities), tuple(word for piece in worded for word in piece), text.strip())


def _bound(before_number: str) -> str:
    """`< 5 W` is not 5 W. Shops write `≤` and `<` alike."""
    sign = _BOUND.search(before_number)
    return _BOUND_SPELLINGS.get(sign[0], sign[0]) if sign else ""


def _item_order(item: Item) -> tuple[str, list[float]]:
    return item.skeleton, [quantity.magnitude for quantity in item.quantities]
