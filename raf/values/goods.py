"""What a record offers, as far as that tells it from another record with the same id or URL.

Variants share an id, two feeds of one shop both count from 1, and shops give an old id to new goods.
"""

import hashlib
import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from raf.values.gtin import any_gtin, names_a_trade_item
from raf.values.numbers import without_number_format
from raf.values.roles import Role, StatedRoles, field_roles

SHARED_WORDS = 0.6
"""An edited title keeps at least this share of the shorter title's words."""

_VARIANT_ROLES = (Role.COLOUR, Role.SIZE, Role.PACK_COUNT, Role.CONDITION, Role.SELLER)
_PASSING_ROLES = (Role.PRICE, Role.SALE_PRICE, Role.SALE_PERIOD, Role.LIST_PRICE, Role.AVAILABILITY, Role.STOCK)
_words = re.compile(r"\w+").findall
_numbers = re.compile(r"\d+").findall


class Goods(Struct, frozen=True, array_like=True, gc=False):
    """Each part is empty where the record does not say."""

    gtin: str = ""
    sku: str = ""
    mpn: str = ""
    variant: tuple[str, ...] = ()
    """Colour, size, pack count, condition and seller."""
    title: str = ""
    """Its words in lower case. Of a record with no title, a digest of its lasting fields."""
    has_title: bool = True

    @property
    def digest(self) -> str:
        return _digest((self.gtin, self.sku, self.mpn, *self.variant, self.title))


def goods_of(paths: Sequence[str], texts: Sequence[str], stated: StatedRoles = ()) -> Goods:
    """From a record's values, each with the path of its field."""
    roles = field_roles(tuple(paths), stated)

    def value(role: Role) -> str:
        return texts[paths.index(roles[role][0])] if role in roles else ""

    gtin = any_gtin(without_number_format(value(Role.GTIN))) or ""
    variant = tuple(value(role).casefold() for role in _VARIANT_ROLES)
    title = " ".join(_words(value(Role.TITLE).casefold()))
    passing = {path for role in _PASSING_ROLES for path in roles.get(role, ())}
    return Goods(
        gtin if gtin and names_a_trade_item(gtin) else "",
        value(Role.SKU),
        value(Role.MPN),
        variant if any(variant) else (),
        title or _digest(sorted(text for path, text in zip(paths, texts, strict=True) if path not in passing)),
        has_title=bool(title),
    )


def same_goods(one: Goods, other: Goods) -> bool:
    """Whether a shop's later record with the same id may be an edit of the earlier one.

    >>> same_goods(Goods(title="brevik kt 200 kettle"), Goods(gtin="04006381333931", title="kettle brevik kt 200 new"))
    True
    >>> same_goods(Goods(title="brevik kt 200 kettle"), Goods(title="brevik kt 300 kettle"))
    False
    """
    if any(mine and theirs and mine != theirs for mine, theirs in zip(one.variant, other.variant, strict=False)):
        return False
    for mine, theirs in ((one.gtin, other.gtin), (one.mpn, other.mpn)):
        if mine and theirs:
            return mine == theirs
    if one.sku and other.sku and one.sku != other.sku:
        return one.title == other.title
    return not (one.has_title and other.has_title) or _is_edit(one.title, other.title)


def tell_apart(captures: Sequence[tuple[str, Goods]]) -> list[str]:
    """What to add to the key of each capture of one key, given oldest first with its file, so that offers stay apart.

    The first goods keep the bare key. Two rows of one file are one offer only if their goods are equal.

    >>> small, large = Goods(sku="S", title="tee"), Goods(sku="L", title="tee")
    >>> tell_apart([("may.csv", small), ("may.csv", large), ("june.csv", large), ("june.csv", small)])
    ['', '#L', '#L', '']
    """
    suffixes: dict[Goods, str] = {}
    latest: dict[str, Goods] = {}
    in_file: dict[str, list[Goods]] = {}
    for file, goods in captures:
        in_file.setdefault(file, []).append(goods)
    for rows in in_file.values():
        taken = {suffixes[goods] for goods in rows if goods in suffixes}
        earlier = {suffix: goods for suffix, goods in latest.items() if suffix not in taken}
        for goods in rows:
            if goods not in suffixes:
                edited = next((suffix for suffix, old in earlier.items() if same_goods(old, goods)), None)
                suffixes[goods] = _new_suffix(goods, latest) if edited is None else edited
                earlier.pop(suffixes[goods], None)
            latest[suffixes[goods]] = goods
    return [suffixes[goods] for _, goods in captures]


def _new_suffix(goods: Goods, used: dict[str, Goods]) -> str:
    choices = ("", *(f"#{code}" for code in (goods.gtin, goods.sku[:40]) if code))
    return next((suffix for suffix in choices if suffix not in used), f"#{goods.digest}")


def _is_edit(title: str, other: str) -> bool:
    """An edit may add or drop a number. One that changes a number names other goods."""
    numbers, other_numbers = set(_numbers(title)), set(_numbers(other))
    if numbers - other_numbers and other_numbers - numbers:
        return False
    words, other_words = set(title.split()), set(other.split())
    return len(words & other_words) >= SHARED_WORDS * min(len(words), len(other_words))


def _digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:12]
