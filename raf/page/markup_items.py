"""schema.org items, in one shape whatever syntax they were read from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from lxml import etree

MAX_TEXT_NODES = 100
MAX_TEXT_LENGTH = 5_000
"""A name or a code is a few text nodes. Without a stop, properties inside each other would take quadratic time."""


class MarkupText(NamedTuple):
    text: str
    xpath: str


@dataclass(eq=False)
class MarkupItem:
    """Types and property names are in lower case and without their vocabulary, as themes spell them both ways."""

    types: frozenset[str]
    properties: dict[str, list["MarkupText | MarkupItem"]] = field(default_factory=dict)
    element: etree._Element | None = None
    """Holds an item of microdata or RDFa."""

    def values(self, name: str) -> list[MarkupText]:
        return [value for value in self.properties.get(name, ()) if isinstance(value, MarkupText)]

    def items(self, name: str) -> list["MarkupItem"]:
        return [value for value in self.properties.get(name, ()) if isinstance(value, MarkupItem)]

    def text(self, name: str) -> str:
        return next((value.text for value in self.values(name)), "")


def connect(items: Sequence[MarkupItem]) -> None:
    """Puts the nodes of a `@graph` in place of references to them, and gives a group the variants beside it."""
    nodes = [*items, *(node for item in items for node in item.items("@graph"))]
    named = {node.text("@id"): node for node in nodes if node.text("@id") and not _is_reference(node)}
    if not named:
        return
    for node in nodes:
        for values in node.properties.values():
            values[:] = [
                named.get(v.text("@id"), v) if isinstance(v, MarkupItem) and _is_reference(v) else v for v in values
            ]
    groups = set(named.values())
    variants = {variant for group in groups for variant in group.items("hasvariant")}
    for node in nodes:
        for group in node.items("isvariantof"):
            if group in groups and group is not node and node not in variants:
                group.properties.setdefault("hasvariant", []).append(node)


def attach_offers(items: Sequence[MarkupItem]) -> None:
    """An offer may stand around its product, as well as inside it."""
    for offer in (*items, *(node for item in items for name in ("@graph", "mainentity") for node in item.items(name))):
        for product in offer.items("itemoffered"):
            product.properties.setdefault("offers", [offer])


def _is_reference(item: MarkupItem) -> bool:
    return item.properties.keys() <= {"@id", "@type"}


def element_text(element: etree._Element) -> str:
    text = ""
    for piece in islice(element.itertext(), MAX_TEXT_NODES):
        text += piece
        if len(text) > MAX_TEXT_LENGTH:
            break
    return " ".join(text[:MAX_TEXT_LENGTH].split())


def terms(names: Sequence[object]) -> frozenset[str]:
    return frozenset(term(name) for name in names if isinstance(name, str))


def term(name: str) -> str:
    return name.rstrip("/").rpartition("/")[2].rpartition(":")[2].rpartition("#")[2].strip().lower()
