"""Rules and layouts as XPath 1.0, for use without RAF."""

from raf.offers.layouts import MAX_NAME_LENGTH, Layout
from raf.page.paths import NORMALISED as NORMALISED
from raf.page.paths import VISIBLE_TEXT as VISIBLE_TEXT
from raf.page.paths import literal, path_xpath
from raf.wrappers.proposals import MAX_CUT_LENGTH
from raf.wrappers.rules import Rule
from raf.wrappers.text import COLONS


def rule_xpath(rule: Rule) -> str:
    """Gives the value as a string, or an empty one. A value of very many regions comes as its text nodes."""
    start = _start(rule)
    if rule.length > MAX_CUT_LENGTH:
        return _span(rule, start)
    if rule.length > 1:
        start = "concat(" + ",' ',".join(f"({_span(rule, start)})[{n + 1}]" for n in range(rule.length)) + ")"
    text = f"normalize-space(translate({start},'\xa0',' '))"
    if rule.after:
        text = f"substring-after({text},{literal(rule.after)})"
    if rule.before:
        text = f"substring-before(concat({text},{literal(rule.before)}),{literal(rule.before)})"
    return f"normalize-space({text})" if rule.after or rule.before else text


def names_xpath(layout: Layout) -> str:
    """Selects the text nodes that are names. In a layout of lines each of them holds its value too."""
    names = path_xpath(layout.path)
    if layout.form == "line":
        return f"{names}[contains({NORMALISED},': ') or contains(.,'：')]"
    if layout.form == "row":
        earlier = f"ancestor-or-self::node()[position()<={layout.lift + 1}]/preceding-sibling::node()"
        names += f"[not({earlier}/descendant-or-self::{VISIBLE_TEXT})]"
    elif layout.form == "colon":
        names += f"[contains('{''.join(COLONS)}',substring({NORMALISED},string-length({NORMALISED})))]"
    return f"{names}[string-length({NORMALISED})<={MAX_NAME_LENGTH}]"


def pairs_xpath(layout: Layout) -> str:
    """Selects each name, followed by the text nodes of its value."""
    names = names_xpath(layout)
    if layout.form == "line":
        return names
    cells = f"{names}/ancestor-or-self::node()[{layout.lift + 1}]/following-sibling::node()"
    return f"{names}|{cells}/descendant-or-self::{VISIBLE_TEXT}"


def _start(rule: Rule) -> str:
    nodes = path_xpath(rule.path) if rule.path else f"//{VISIBLE_TEXT}"
    if rule.sole:
        nodes = f"({nodes})[last()=1]"
    if rule.label:
        axis = "preceding" if rule.offset > 0 else "following"
        nodes += f"[{axis}::{VISIBLE_TEXT}[{abs(rule.offset)}][{NORMALISED}={literal(rule.label)}]]"
    if rule.after:
        nodes += f"[contains({NORMALISED},{literal(rule.after)})]"
    start = f"({nodes})[{rule.rank + 1}]"
    return f"{start}[translate(.,'0123456789','')!=.]" if rule.needs_digit else start


def _span(rule: Rule, start: str) -> str:
    later = f"{start}/ancestor-or-self::node()[position()<={rule.reach + 1}]/following-sibling::node()"
    return f"({start}|{later}/descendant-or-self::{VISIBLE_TEXT})[position()<={rule.length}]"
