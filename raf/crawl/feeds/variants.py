"""A record that lists its variants, as Shopify writes it, is a record for each of them."""

from collections.abc import Iterator

from raf.crawl.feeds.fields import Record, field_path
from raf.crawl.feeds.record import Feed, Fields
from raf.values.roles import Role, plain_name, role_by_name

_VARIANT_LISTS = frozenset("variants variations varianten variantes varianti hasvariant combinations skus".split())  # noqa: SIM905
_LOOSE_LISTS = frozenset({"offers", "sizes", "children", "options"})
"""These hold variants only where their members have GTINs that differ."""
_NAMES_ONE_VARIANT = (Role.ID, Role.GTIN, Role.SKU)
_PRICES = (Role.PRICE, Role.SALE_PRICE, Role.LIST_PRICE)
_ONLY_VARIANT = "Default Title"
"""What Shopify calls the one variant of a product that has none."""


def split_variants(record: Record, feed: Feed) -> list[Record]:
    for name, value in record.items():
        if type(value) is not str and (kind := plain_name(name)) in _VARIANT_LISTS | _LOOSE_LISTS:
            variants = _members(value)
            if variants and _are_offers([Fields(variant, feed) for variant in variants], kind in _VARIANT_LISTS):
                product = {field: inner for field, inner in record.items() if field != name}
                return list(_merged(product, variants, feed))
    return [record]


def _members(value: object) -> list[Record]:
    """XML puts `variant` elements between the list and its members, and GraphQL `edges` and `node`."""
    if isinstance(value, dict) and len(value) == 1 and isinstance(inner := next(iter(value.values())), dict | list):
        return _members(inner) or ([inner] if isinstance(inner, dict) else [])
    if isinstance(value, list) and all(isinstance(member, dict) for member in value):
        return [member["node"] if isinstance(member.get("node"), dict) else member for member in value]
    return []


def _are_offers(variants: list[Fields], is_variant_list: bool) -> bool:
    gtins = {variant[Role.GTIN] for variant in variants} - {""}
    if not is_variant_list:
        return len(gtins) > 1
    return bool(gtins) or all(variant[Role.PRICE] and (variant[Role.ID] or variant[Role.SKU]) for variant in variants)


def _merged(product: Record, variants: list[Record], feed: Feed) -> Iterator[Record]:
    parent = Fields(product, feed)
    group = parent[Role.ITEM_GROUP] or parent[Role.ID] or parent.url or parent[Role.SKU] or parent[Role.TITLE]
    options = [option.get("name") if isinstance(option, dict) else option for option in _listed(product.get("options"))]
    for variant in variants:
        chosen = [str(variant[name]) for name in ("option1", "option2", "option3") if variant.get(name)]
        variant = _with_named_options(variant, options)
        own = Fields(variant, feed)
        replaced = {*own.roles, Role.ID, Role.TITLE, *(_NAMES_ONE_VARIANT if len(variants) > 1 else ())}
        replaced |= {*_PRICES} if Role.PRICE in own.roles else set()
        record = _without(product, parent, replaced - {Role.OTHER, Role.IGNORE, Role.IMAGE})
        record.pop("options", None)
        record |= {
            name: value for name, value in _without(variant, own, {Role.TITLE}).items() if value not in (None, "")
        }
        code = own[Role.SKU] or own[Role.GTIN]
        if not own[Role.ID] and not own.url and (name := parent[Role.ID] or parent.url):
            record["id"] = f"{name}#{code}" if code and len(variants) > 1 else name
        words = own[Role.TITLE] or " ".join(chosen or filter(None, (own[Role.COLOUR], own[Role.SIZE])))
        added = {"title": _title(parent[Role.TITLE], words), "item_group_id": group if len(variants) > 1 else ""}
        yield {name: text for name, text in added.items() if text} | record


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _with_named_options(variant: Record, options: list[object]) -> Record:
    """`option1` is the product's first option, such as its size."""
    names = {f"option{number}": name for number, name in enumerate(options, 1) if isinstance(name, str)}
    named = {names.get(name, name): value for name, value in variant.items() if value != _ONLY_VARIANT}
    for option in _listed(named.pop("selectedOptions", None)):
        if isinstance(option, dict) and isinstance(option.get("name"), str) and option.get("value") != _ONLY_VARIANT:
            named[option["name"]] = option.get("value")
    return named


def _without(record: Record, fields: Fields, roles: set[Role]) -> Record:
    paths = {path for role in roles for path in fields.roles.get(role, ())}
    return {
        name: value
        for name, value in record.items()
        if (path := field_path("", name)) not in paths and (path in fields.values or role_by_name(path) not in roles)
    }


def _title(product: str, variant: str) -> str:
    if variant == _ONLY_VARIANT or not variant:
        return product
    return variant if product.casefold() in variant.casefold() else f"{product} {variant}"
