"""schema.org items from the attributes of elements. Microdata and RDFa Lite differ in little but their names."""

from collections import Counter
from itertools import islice
from typing import NamedTuple

from lxml import etree

from raf.page.markup_items import MarkupItem, MarkupText, element_text, terms
from raf.page.paths import literal

MAX_MARKED_ELEMENTS = 10_000
"""A page's own product comes before its reviews and its related products, of which there may be any number."""

_VALUE_ATTRIBUTES = {"a": "href", "link": "href", "img": "src", "data": "value", "input": "value", "meta": "content"}
_LINK_PROPERTIES = ("url", "image", "availability", "itemcondition", "pricetype", "hasgs1digitallink")
_OFFER_TYPES = frozenset({"offer", "aggregateoffer"})


class Syntax(NamedTuple):
    """The attributes that open an item, give its type, and name a property."""

    scope: str
    kind: str
    name: str


MICRODATA = Syntax("itemscope", "itemtype", "itemprop")
RDFA = Syntax("typeof", "typeof", "property")


def syntaxes_in(utf8: bytes) -> list[Syntax]:
    """Searching the bytes costs a fraction of searching the tree. React spells the attribute in camel case."""
    if b"schema.org" not in utf8 and b'typeof="schema:' not in utf8:
        return []
    marks = {MICRODATA: (b"itemscope", b"itemScope"), RDFA: (b'typeof="', b"typeof='")}
    return [syntax for syntax, spellings in marks.items() if any(mark in utf8 for mark in spellings)]


def marked_items(root: etree._Element, syntax: Syntax) -> list[MarkupItem]:
    """The items that are no property of another, and the untyped item of properties that stand in no scope."""
    wanted = frozenset({syntax.scope, syntax.name})
    marked = list(islice((e for e in root.iter(etree.Element) if not wanted.isdisjoint(e.keys())), MAX_MARKED_ELEMENTS))
    scopes = {
        element: MarkupItem(terms(element.get(syntax.kind, "").split()), element=element)
        for element in marked
        if element.get(syntax.scope) is not None
    }
    referrers = {name: item for element, item in scopes.items() for name in element.get("itemref", "").split()}
    page = MarkupItem(frozenset())
    outermost = [page]
    ranks: Counter[str] = Counter()
    for element in marked:
        names = element.get(syntax.name, "")
        ranks[names] += 1
        owner, item = _owner(element, scopes, referrers) or page, scopes.get(element)
        if item and (owner is page or not names):
            outermost.append(item)
        # Themes forget the `itemprop` of an offer that stands inside its product.
        is_unnamed_offer = item and not names and item.types & _OFFER_TYPES
        for name in ("offers",) if is_unnamed_offer else terms(names.split()):
            value = item or _value(element, name, f"(//*[@{syntax.name}={literal(names)}])[{ranks[names]}]")
            if isinstance(value, MarkupItem) or value.text:
                owner.properties.setdefault(name, []).append(value)
    return outermost


def _owner(
    element: etree._Element, scopes: dict[etree._Element, MarkupItem], referrers: dict[str, MarkupItem]
) -> MarkupItem | None:
    """The nearest item that holds the element, or whose `itemref` names it or an element around it."""
    if referrers and (referrer := referrers.get(element.get("id", ""))) and referrer.element is not element:
        return referrer
    for above in element.iterancestors():
        if owner := scopes.get(above) or (referrers.get(above.get("id", "")) if referrers else None):
            return owner if owner.element is not element else None
    return None


def _value(element: etree._Element, name: str, xpath: str) -> MarkupText:
    attribute = "content" if element.get("content") else _VALUE_ATTRIBUTES.get(str(element.tag), "")
    if name in _LINK_PROPERTIES and attribute != "content":
        attribute = next((link for link in ("resource", "href") if element.get(link)), attribute)
    # Themes put `brand` and `name` on links, and mean their text.
    if attribute and not (element.tag == "a" and attribute == "href" and name not in _LINK_PROPERTIES):
        return MarkupText(" ".join(element.get(attribute, "").split()), f"{xpath}/@{attribute}")
    return MarkupText("" if name == "description" else element_text(element), xpath)
