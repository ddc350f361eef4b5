"""The many places where schema.org lets an identifier stand, brought to the properties that are named for it."""

import re
from collections.abc import Iterable

from raf.page.markup_items import MarkupItem, MarkupText, term
from raf.values.gtin import long_gtin, without_link
from raf.values.labels import label_role
from raf.values.roles import Role

GTINS = ("gtin", "gtin8", "gtin12", "gtin13", "gtin14", "isbn")
CODES = (*GTINS, "mpn", "sku", "productid")

_OTHER_NAMES_FOR_GTIN = ("hasgs1digitallink", "ean", "ean13", "upc", "barcode", "isbn13", "isbn10")
_PROPERTY_OF_ROLE: dict[Role | None, str] = {Role.GTIN: "gtin", Role.MPN: "mpn", Role.SKU: "sku"}
_PREFIXED = re.compile(r"(?:urn:)?([A-Za-z][\w-]{2,9}) ?: ?(\w.*)")


def gather_codes(items: Iterable[MarkupItem]) -> None:
    """For these items and all inside them."""
    waiting = list(items)
    seen = set(waiting)
    while waiting:
        item = waiting.pop()
        _gather(item)
        inner = {
            value for values in item.properties.values() for value in values if isinstance(value, MarkupItem)
        } - seen
        seen |= inner
        waiting += inner


def _gather(item: MarkupItem) -> None:
    properties = item.properties
    found = [("gtin", value) for name in _OTHER_NAMES_FOR_GTIN if name in properties for value in item.values(name)]
    for name in (*GTINS, "productid", "identifier"):
        if name in properties:
            found += [_by_prefix(name, value) for value in item.values(name)]
            for pair in item.items(name):
                kind = _property(term(pair.text("propertyid")), pair.text("name")) or name
                found += [_by_prefix(kind, value) for value in pair.values("value")]
            del properties[name]
    if "mpn" in properties and not any(name in GTINS for name, _ in found):  # Themes with one field for any code.
        found += [("gtin", value) for value in item.values("mpn") if long_gtin(value.text)]
    for model in item.items("model"):
        found += [(name, value) for name in (*GTINS, "mpn") if name not in properties for value in model.values(name)]
    for name, value in found:
        properties.setdefault(name, []).append(MarkupText(without_link(value.text), value.xpath))
    # A book is a work, and its editions have the ISBNs.
    if "workexample" in properties and not any(name in properties for name in ("hasvariant", *GTINS)):
        properties["hasvariant"] = properties["workexample"]


def _by_prefix(name: str, value: MarkupText) -> tuple[str, MarkupText]:
    """`ean:4006381333931` is a GTIN, and so is a bare `identifier` with a GTIN's check digit."""
    if (prefixed := _PREFIXED.fullmatch(value.text)) and (kind := _property(prefixed[1])):
        return name if name in GTINS else kind, MarkupText(prefixed[2], value.xpath)
    return "gtin" if name == "identifier" and long_gtin(without_link(value.text)) else name, value


def _property(*labels: str) -> str:
    return next(filter(None, (_PROPERTY_OF_ROLE.get(label_role(label)) for label in labels)), "")
