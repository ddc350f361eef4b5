"""schema.org items, read from JSON-LD and from microdata into one shape."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from lxml import etree

from raf.crawl.lenient_json import load_json
from raf.crawl.limits import MAX_RECORD_DEPTH
from raf.page.paths import literal

MAX_JSON_LD_LENGTH = 2 << 20
"""Of a page's blocks together. It holds a product with some thousand variants."""
MAX_TEXT_NODES = 100
MAX_TEXT_LENGTH = 5_000
"""A name or a code is a few text nodes. Without a stop, properties inside each other would take quadratic time."""
MAX_MICRODATA_ELEMENTS = 10_000
"""A page's own product comes before its reviews and its related products, of which there may be any number."""

_ENTITY = re.compile(r"&#?\w+;")
_NOISE = r"/\*.*?(?:\*/|\Z)|//[^\n]*|,(?=\s*+[}\]])|(?<![\w.+-])(0\d+)"
# Strings come first, so that no repair reaches into one.
_TOKENS = re.compile(rf'"((?:[^"\\]|\\.)*+)"?|{_NOISE}', re.DOTALL)
# Here a quote ends a string only if JSON goes on after it. Others are inch marks that the theme did not escape.
_TOKENS_WITH_INCHES = re.compile(rf'"((?:[^"\\]|\\.|"(?!\s*+(?:[:}}\]]|,\s*+["{{}}\[\]])))*+)"?|{_NOISE}', re.DOTALL)
_ESCAPE = re.compile(r'\\(?:(["\\/bfnrt]|u[0-9a-fA-F]{4})|)|"')
_JSON_START = re.compile(r"\{|\[\s*\{")
_CDATA = re.compile(r"<!\[CDATA\[|\]\]>")
_MICRODATA = frozenset({"itemprop", "itemscope"})
_VALUE_ATTRIBUTES = {"a": "href", "link": "href", "img": "src", "data": "value", "input": "value", "meta": "content"}
_LINK_PROPERTIES = ("url", "image", "availability", "itemcondition")


class Value(NamedTuple):
    text: str
    xpath: str


@dataclass(eq=False)
class Item:
    """Types and property names are in lower case and without their vocabulary, as themes spell them both ways."""

    types: frozenset[str]
    properties: dict[str, list["Value | Item"]] = field(default_factory=dict)
    element: etree._Element | None = None
    """Holds a microdata item."""

    def values(self, name: str) -> list[Value]:
        return [value for value in self.properties.get(name, ()) if isinstance(value, Value)]

    def items(self, name: str) -> list["Item"]:
        return [value for value in self.properties.get(name, ()) if isinstance(value, Item)]

    def text(self, name: str) -> str:
        return next((value.text for value in self.values(name)), "")


def json_ld_items(scripts: Sequence[etree._Element]) -> Iterator[Item]:
    """The outermost items of the blocks that speak of a product. A block that stays broken gives none."""
    ranks: Counter[str] = Counter()
    room = MAX_JSON_LD_LENGTH
    for script in scripts:
        kind, text = script.get("type", ""), script.text or ""
        ranks[kind] += 1
        if len(text) <= room and any(word in text for word in ("roduct", "Offer", "isbn", "Vehicle", '"Car"')):
            room -= len(text)
            xpath = f"(//script[@type={literal(kind)}])[{ranks[kind]}]"
            yield from (item for item in _from_json(_load_block(text), xpath, 0) if isinstance(item, Item))


def microdata_items(root: etree._Element) -> list[Item]:
    """The items that are no property of another, and the untyped item of properties that stand in no scope."""
    page = Item(frozenset())
    outermost = [page]
    scopes: dict[etree._Element, Item] = {}
    ranks: Counter[str] = Counter()
    marked = (element for element in root.iter(etree.Element) if not _MICRODATA.isdisjoint(element.keys()))
    for element in islice(marked, MAX_MICRODATA_ELEMENTS):
        names = element.get("itemprop", "")
        ranks[names] += 1
        owner = next((scopes[above] for above in element.iterancestors() if above in scopes), page)
        if element.get("itemscope") is not None:
            item = scopes[element] = Item(_terms(element.get("itemtype", "").split()), element=element)
            if owner is page or not names:
                outermost.append(item)
        for name in _terms(names.split()):
            value = scopes.get(element) or _microdata_value(element, name, names, ranks[names])
            if isinstance(value, Item) or value.text:
                owner.properties.setdefault(name, []).append(value)
    return outermost


def connect(items: Sequence[Item]) -> None:
    """Puts the nodes of a `@graph` in place of references to them, and gives a group the variants beside it."""
    nodes = [*items, *(node for item in items for node in item.items("@graph"))]
    named = {node.text("@id"): node for node in nodes if node.text("@id") and not _is_reference(node)}
    if not named:
        return
    for node in nodes:
        for values in node.properties.values():
            values[:] = [named.get(v.text("@id"), v) if isinstance(v, Item) and _is_reference(v) else v for v in values]
    groups = set(named.values())
    variants = {variant for group in groups for variant in group.items("hasvariant")}
    for node in nodes:
        for group in node.items("isvariantof"):
            if group in groups and group is not node and node not in variants:
                group.properties.setdefault("hasvariant", []).append(node)


def _is_reference(item: Item) -> bool:
    return item.properties.keys() <= {"@id", "@type"}


def element_text(element: etree._Element) -> str:
    text = ""
    for piece in islice(element.itertext(), MAX_TEXT_NODES):
        text += piece
        if len(text) > MAX_TEXT_LENGTH:
            break
    return " ".join(text[:MAX_TEXT_LENGTH].split())


def _microdata_value(element: etree._Element, name: str, names: str, rank: int) -> Value:
    xpath = f"(//*[@itemprop={literal(names)}])[{rank}]"
    attribute = "content" if element.get("content") else _VALUE_ATTRIBUTES.get(str(element.tag), "")
    # Themes put `brand` and `name` on links, and mean their text.
    if attribute and not (element.tag == "a" and attribute == "href" and name not in _LINK_PROPERTIES):
        return Value(" ".join(element.get(attribute, "").split()), f"{xpath}/@{attribute}")
    return Value("" if name == "description" else element_text(element), xpath)


def _terms(names: Sequence[object]) -> frozenset[str]:
    return frozenset(_term(name) for name in names if isinstance(name, str))


def _term(name: str) -> str:
    return name.rstrip("/").rpartition("/")[2].rpartition(":")[2].strip().lower()


def _from_json(node: object, xpath: str, depth: int) -> Iterator[Value | Item]:
    if depth > MAX_RECORD_DEPTH:
        return
    if isinstance(node, list):
        for inner in node:
            yield from _from_json(inner, xpath, depth + 1)
    elif isinstance(node, dict) and "@value" in node:
        yield from _from_json(node["@value"], xpath, depth + 1)
    elif isinstance(node, dict):
        kinds = node.get("@type", node.get("type"))
        item = Item(_terms(kinds if isinstance(kinds, list) else [kinds]))
        for name, inner in node.items():
            item.properties.setdefault(_term(name), []).extend(_from_json(inner, xpath, depth + 1))
        yield item
    elif node is not None and (text := " ".join(_unescape(str(node)).replace("\0", "\ufffd").split())):
        yield Value(text, xpath)


def _unescape(text: str) -> str:
    """Only whole entities: `html.unescape` alone would make `AB©1` of the part number `AB&copy1`."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0][:40]), text) if "&" in text else text


def _load_block(text: str) -> object:
    for reading in _readings(text):
        with suppress(ValueError, RecursionError):
            return load_json(reading)
    return None


def _readings(text: str) -> Iterator[str]:
    yield text
    text = _CDATA.sub("", text)
    if '"' not in text:
        text = _unescape(text)
    if start := _JSON_START.search(text):
        yield _repair(text[start.start() :], _TOKENS)
        yield _repair(text[start.start() :], _TOKENS_WITH_INCHES)


def _repair(text: str, tokens: re.Pattern[str]) -> str:
    """Drops comments, stray commas and what follows the end, and quotes numbers with a leading zero."""
    text = tokens.sub(_repaired, text)
    return f"[{text[: text.rfind('}' if text.startswith('{') else ']') + 1]}]"


def _repaired(token: re.Match[str]) -> str:
    if token[1] is not None:
        return f'"{_ESCAPE.sub(_escaped, token[1])}"'
    return f'"{token[2]}"' if token[2] else ""


def _escaped(found: re.Match[str]) -> str:
    return found[0] if found[1] else f"\\{found[0]}"
