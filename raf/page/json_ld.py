"""schema.org items from JSON-LD, which themes often write with small faults."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from lxml import etree

from raf.crawl.lenient_json import load_json
from raf.crawl.limits import MAX_RECORD_DEPTH
from raf.page.markup_items import MarkupItem, MarkupText, term, terms
from raf.page.paths import literal

MAX_JSON_LD_LENGTH = 2 << 20
"""Of a page's blocks together. It holds a product with some thousand variants."""

_ENTITY = re.compile(r"&#?\w+;")
_NOISE = r"/\*.*?(?:\*/|\Z)|//[^\n]*|,(?=\s*+[}\]])|(?<![\w.+-])(0\d+)"
# Strings come first, so that no repair reaches into one.
_TOKENS = re.compile(rf'"((?:[^"\\]|\\.)*+)"?|{_NOISE}', re.DOTALL)
# Here a quote ends a string only if JSON goes on after it. Others are inch marks that the theme did not escape.
_TOKENS_WITH_INCHES = re.compile(rf'"((?:[^"\\]|\\.|"(?!\s*+(?:[:}}\]]|,\s*+["{{}}\[\]])))*+)"?|{_NOISE}', re.DOTALL)
_ESCAPE = re.compile(r'\\(?:(["\\/bfnrt]|u[0-9a-fA-F]{4})|)|"')
_JSON_START = re.compile(r"\{|\[\s*\{")
_CDATA = re.compile(r"<!\[CDATA\[|\]\]>")


def json_ld_items(scripts: Sequence[etree._Element]) -> Iterator[MarkupItem]:
    """The outermost items of the blocks that speak of a product. A block that stays broken gives none."""
    ranks: Counter[str] = Counter()
    room = MAX_JSON_LD_LENGTH
    for script in scripts:
        kind, text = script.get("type", ""), script.text or ""
        ranks[kind] += 1
        if len(text) <= room and any(word in text for word in ("roduct", "Offer", "isbn", "Vehicle", '"Car"')):
            room -= len(text)
            xpath = f"(//script[@type={literal(kind)}])[{ranks[kind]}]"
            yield from (item for item in _from_json(_load_block(text), xpath, 0) if isinstance(item, MarkupItem))


def _from_json(node: object, xpath: str, depth: int) -> Iterator[MarkupText | MarkupItem]:
    if depth > MAX_RECORD_DEPTH:
        return
    if isinstance(node, list):
        for inner in node:
            yield from _from_json(inner, xpath, depth + 1)
    elif isinstance(node, dict) and "@value" in node:
        yield from _from_json(node["@value"], xpath, depth + 1)
    elif isinstance(node, dict):
        kinds = node.get("@type", node.get("type"))
        item = MarkupItem(terms(kinds if isinstance(kinds, list) else [kinds]))
        for name, inner in node.items():
            item.properties.setdefault(term(name), []).extend(_from_json(inner, xpath, depth + 1))
        yield item
    elif node is not None and (text := plain_text(node)):
        yield MarkupText(text, xpath)


def plain_text(value: object) -> str:
    return " ".join(_unescape(str(value)).replace("\0", "\ufffd").split())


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
