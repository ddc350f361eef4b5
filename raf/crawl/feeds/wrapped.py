"""The records inside a JSON value that only wraps them, such as `{"products": [...], "total": 2}`."""

from raf.crawl.feeds.fields import Record, role_values
from raf.values.roles import Role, plain_name, role_by_name

PRODUCT_LISTS = (
    "products|items|articles|offers|produkte|artikel|produits|productos|prodotti|produtos|producten|produkty"
)
OTHER_LISTS = "data|result|results|records|rows|entries|resources|hits|docs|edges|nodes|value|list|feed|catalog"
DEEPEST_LIST = 4
"""As in `data.shop.products.edges`."""

_LISTS = frozenset(f"{PRODUCT_LISTS}|{OTHER_LISTS}".split("|"))
_AROUND_ONE = ("product", "node", "_source", "item")
_OFFER_ROLES = frozenset({Role.PRICE, Role.SALE_PRICE, Role.GTIN, Role.SKU, Role.MPN, Role.BRAND, Role.HTML})
_NAMING_ROLES = frozenset({Role.ID, Role.URL, Role.TITLE})
_INHERITED_ROLES = (Role.SITE, Role.MERCHANT, Role.CURRENCY)


def is_offer(record: Record) -> bool:
    """Whether its fields have the names that an offer's have, as those of a manifest or a blog post have not."""
    roles = role_values(record).keys()
    return bool(roles & _OFFER_ROLES) and len(roles) > 1


def wrapped_records(value: Record, is_document: bool) -> list[object] | None:
    """None if the value is a record itself. A whole document may have a title and an id of its own."""
    if not is_document and ("id" in value or "url" in value):  # Nearly every line of a feed.
        return None
    if len(value) > 1 and isinstance(value.get("product"), dict) and Role.TITLE in role_values(value["product"]):
        return [value] if is_document else None
    scalars = {name: inner for name, inner in value.items() if isinstance(inner, str | int)}
    own = role_values(scalars).keys()
    if own & _OFFER_ROLES or (own & _NAMING_ROLES and not (is_document and "variants" not in value)):
        return None
    records = _find_list(value, 1, by_name_alone=not own & _NAMING_ROLES)
    if records is None and not own & _NAMING_ROLES:
        records = _keyed_records(value) or ([inner] if (inner := unwrapped(value)) is not value else None)
    shared = {name: inner for name, inner in scalars.items() if role_by_name(f"/{name}") in _INHERITED_ROLES}
    return records and [shared | inner if isinstance(inner := unwrapped(item), dict) else item for item in records]


def unwrapped(value: object) -> object:
    """The record in `{"product": {...}}`, or in a search engine's hit."""
    if isinstance(value, dict):
        for name in _AROUND_ONE:
            if isinstance(value.get(name), dict) and (len(value) == 1 or name in ("node", "_source")):
                return value[name]
    return value


def _find_list(value: Record, depth: int, by_name_alone: bool) -> list[object] | None:
    """The list with most offers, or else the first with a usual name."""
    lists = [(plain_name(name), inner) for name, inner in value.items() if isinstance(inner, list)]
    offers = [
        inner
        for name, inner in lists
        if inner and isinstance(first := unwrapped(inner[0]), dict) and (is_offer(first) or _is_product(name, first))
        if by_name_alone or name in PRODUCT_LISTS.split("|")[:3]
    ]
    if offers:
        return max(offers, key=len)
    for inner in value.values() if depth < DEEPEST_LIST else ():
        is_wrapper = isinstance(inner, dict) and not is_offer(inner) and "variants" not in inner
        if is_wrapper and (found := _find_list(inner, depth + 1, by_name_alone)) is not None:
            return found
    usual = (inner for name, inner in lists if name in _LISTS and all(isinstance(item, dict) for item in inner[:1]))
    return next(usual, None) if by_name_alone else None


def _is_product(list_name: str, record: Record) -> bool:
    return list_name in PRODUCT_LISTS.split("|") and Role.TITLE in role_values(record)


def _keyed_records(value: Record) -> list[object] | None:
    """Of `{"17": {...}, "18": {...}}`, perhaps under a list's name. The key is the id of a record that has none."""
    for members in (value, *(inner for name, inner in value.items() if plain_name(name) in _LISTS)):
        if isinstance(members, dict) and all(isinstance(inner, dict) for inner in members.values()):
            roles = [role_values(inner).keys() for inner in members.values()]
            if len(members) > 1 and all(Role.TITLE in found and found & _OFFER_ROLES for found in roles):
                return [{"id": key} | inner for key, inner in members.items()]
    return None
