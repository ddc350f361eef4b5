"""What a record offers, as far as that tells it from another record with the same id or URL.

Variants share an id, two feeds of one shop both count from 1, and shops give an old id to new goods.
"""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import compress, filterfalse

from msgspec import Struct

from raf.values.gtin import any_gtin, names_a_trade_item
from raf.values.numbers import without_number_format
from raf.values.roles import Role, StatedRoles, field_roles, is_about_other_things, role_by_name

SHARED_WORDS = 0.8
SHARED_WORDS_WITH_CODE = 0.6
"""A title that was reworded keeps this share of the shorter title's words. A model's number in both counts for much."""
LONGEST_DETAIL = 60
"""A longer value is prose, and names no variant."""
MAX_COMPARISONS = 10_000
"""Where a whole feed has one id, its rows are not all compared with those of the day before."""

_VARIANT_ROLES = (Role.COLOUR, Role.SIZE, Role.PACK_COUNT, Role.CONDITION, Role.SELLER)
_DETAIL_ROLES = (None, Role.BRAND, Role.QUANTITY, Role.CURRENCY)
_PASSING_NAME = re.compile(
    r"date|time|stamp|updat|creat|modif|crawl|scrap|fetch|seen|rank|position|page|count$|views|sold|stock|pri[cxj]|preis"
    r"|discount|(?:^|[/_])(?:ts|row|index|latency|status)$"
)
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d|1\d{9}(?:\d{3})?(?:\.|$)")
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
    """Its words in lower case."""
    details: str = ""
    """A digest of its other lasting values, in which variants may differ too: a flavour, say."""

    @property
    def digest(self) -> str:
        """It outlasts a change of the details, unless nothing else is known."""
        return _digest((self.gtin, self.sku, self.mpn, *self.variant, self.title or self.details))


def goods_of(paths: Sequence[str], texts: Sequence[str], stated: StatedRoles = ()) -> Goods:
    """From a record's values, each with the path of its field."""
    roles = field_roles(tuple(paths), stated)
    said = {role: texts[paths.index(found[0])] for role, found in roles.items()}
    gtin = any_gtin(without_number_format(said[Role.GTIN])) if Role.GTIN in said else None
    variant = tuple(said.get(role, "").casefold() for role in _VARIANT_ROLES) if said.keys() & _VARIANT_ROLES else ()
    details: Iterable[str] = compress(
        texts, map(partial(_is_stated_detail, dict(stated)) if stated else _is_detail, paths)
    )
    if Role.TITLE in said:
        details = (text for text in details if len(text) <= LONGEST_DETAIL)
    return Goods(
        gtin if gtin and names_a_trade_item(gtin) else "",
        said.get(Role.SKU, ""),
        said.get(Role.MPN, ""),
        variant,
        title_words(said.get(Role.TITLE, "")),
        _digest(sorted(filterfalse(_MOMENT.match, details))),
    )


def title_words(title: str) -> str:
    """Equal however an accent is encoded.

    >>> title_words("Lampe, GRU\\u0308N")
    'lampe grün'
    """
    return " ".join(_words(unicodedata.normalize("NFC", title).casefold()))


def _is_stated_detail(stated: Mapping[str, str], path: str) -> bool:
    return stated[path] in (*_DETAIL_ROLES, Role.OTHER) if path in stated else _is_detail(path)


@lru_cache(maxsize=1 << 14)
def _is_detail(path: str) -> bool:
    return role_by_name(path) in _DETAIL_ROLES and not (
        _PASSING_NAME.search(path.lower()) or is_about_other_things(path)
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
    if one.gtin and other.gtin:
        return one.gtin == other.gtin
    if any(mine and theirs and mine != theirs for mine, theirs in ((one.mpn, other.mpn), (one.sku, other.sku))):
        return bool(one.title) and one.title == other.title
    return not (one.title and other.title) or _is_edit(one.title, other.title)


def tell_apart(captures: Sequence[tuple[str, Goods]], known: Mapping[Goods, str] | None = None) -> list[str]:
    """What to add to the key of each capture of one key, given oldest first with its file, so that offers stay apart.

    The first goods keep the bare key. Two rows of one file are one offer only if their goods are equal.
    `known` has the suffixes of the goods of earlier captures, the latest last.

    >>> small, large = Goods(sku="S", title="tee"), Goods(sku="L", title="tee")
    >>> tell_apart([("may.csv", small), ("may.csv", large), ("june.csv", large), ("june.csv", small)])
    ['', '#L', '#L', '']
    """
    seen = dict(known or {})
    latest = {suffix: goods for goods, suffix in seen.items()}
    files: dict[str, dict[Goods, str]] = {}
    for file, goods in captures:
        files.setdefault(file, {})[goods] = ""
    for rows in files.values():
        continued = _continued(list(rows), seen, latest)
        for goods in rows:
            seen[goods] = rows[goods] = continued[goods] if goods in continued else _new_suffix(goods, latest)
            latest[rows[goods]] = goods
    return [files[file][goods] for file, goods in captures]


def _continued(rows: list[Goods], seen: Mapping[Goods, str], latest: Mapping[str, Goods]) -> dict[Goods, str]:
    """The rows of one file that go on with an earlier offer, each with a suffix of its own. Close fits choose first."""
    free = dict(latest)
    by_digest = {goods.digest: suffix for suffix, goods in reversed(free.items())}
    searches: list[Callable[[Goods], str | None]] = [seen.get, lambda goods: by_digest.get(goods.digest)]
    if len(rows) * len(free) <= MAX_COMPARISONS:
        searches.append(lambda goods: next((suffix for suffix, old in free.items() if same_goods(old, goods)), None))
    continued = {}
    for search in searches:
        for goods in rows:
            if goods not in continued and (suffix := search(goods)) is not None and suffix in free:
                del free[suffix]
                continued[goods] = suffix
    return continued


def _new_suffix(goods: Goods, used: Mapping[str, Goods]) -> str:
    choices = ("", *(f"#{code}" for code in (goods.gtin, goods.sku[:40], goods.digest) if code))
    return next((suffix for suffix in choices if suffix not in used), f"#{_digest((goods.digest, goods.details))}")


def _is_edit(title: str, other: str) -> bool:
    """An edit may add or drop words and numbers. One that changes a number names other goods."""
    numbers, other_numbers = set(_numbers(title)), set(_numbers(other))
    if numbers - other_numbers and other_numbers - numbers:
        return False
    words, other_words = set(title.split()), set(other.split())
    has_code = any(len(number) >= len("100") for number in numbers & other_numbers)
    least = (SHARED_WORDS_WITH_CODE if has_code else SHARED_WORDS) * min(len(words), len(other_words))
    return len(words & other_words) >= least or title.replace(" ", "") == other.replace(" ", "")


def _digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:12]
