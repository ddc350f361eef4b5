"""Region paths, and the XPaths that select the same regions in any XPath 1.0 engine.

A path such as `//div#specs/table/tr/td.value` has no positions, so a banner that shifts the page leaves it alone.
Like the paper's extractors (section 3.1) it starts at an ancestor near the text, not at the root: here the second
nearest one with an id or a class. Digits in those names often number the product, so they are dropped, and a `*`
marks that they were. The regions of one path are told apart by their rank.
"""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

BLANKS = " \t\r\n\xa0"
"""What a text node may hold and still be no region: XPath's white space, and the no-break space."""

NORMALISED = "normalize-space(translate(.,'\xa0',' '))"
_TEXT = f"text()[{NORMALISED}]"
VISIBLE_TEXT = f"{_TEXT}[not(parent::script or parent::style)]"
_NO_DIGITS = str.maketrans("", "", "0123456789")
_STEP = re.compile(r"([^.#]*)([.#]?)([^*]*)(\*?)")
_PLAIN_TAG = re.compile(r"[a-z][a-z0-9-]*")
# Themes put the page's category and state into the classes of these two.
_NEVER_NAMED = ("html", "body")


class PathStep(NamedTuple):
    """One element of a path."""

    tag: str
    attribute: str
    """`id`, `class`, or empty for an element with neither."""
    name: str
    had_digits: bool


def write_step(tag: str, element_id: str | None, element_class: str | None) -> str:
    step = quote(tag, safe=":").replace(".", "%2E")
    mark, name = ("#", element_id) if element_id is not None else (".", element_class)
    if name is None or tag in _NEVER_NAMED:
        return step
    stem = name.translate(_NO_DIGITS)
    return f"{step}{mark}{quote(stem, safe=' :')}{'*' if stem != name else ''}"


def is_named(step: str) -> bool:
    return "." in step or "#" in step


def steps(path: str) -> list[PathStep]:
    """The elements of an HTML region's path, outermost first."""
    found = (_STEP.findall(step)[0] for step in path.lstrip("/").split("/"))
    attributes = {"#": "id", ".": "class", "": ""}
    return [PathStep(unquote(tag), attributes[mark], unquote(name), bool(star)) for tag, mark, name, star in found]


def literal(text: str) -> str:
    """Crawled text as an XPath string. XPath 1.0 has no escapes, so text with both quotes is concatenated."""
    if "'" not in text:
        return f"'{text}'"
    if '"' not in text:
        return f'"{text}"'
    return "concat(" + ',"\'",'.join(f"'{part}'" for part in text.split("'")) + ")"


@lru_cache(maxsize=1 << 10)
def path_xpath(path: str) -> str:
    """Selects every region with this path."""
    root = "//" if path.startswith("//") else "/"
    return f"{root}{'/'.join(map(_step_xpath, steps(path)))}/{_TEXT}"


def region_xpath(path: str, rank: int) -> str:
    """Selects one region: of those with this path, the one at `rank`, counted from 0."""
    return f"({path_xpath(path)})[{rank + 1}]"


def after_label_xpath(label: str, rank: int = 0) -> str:
    """Selects the region after a region that reads `label`."""
    return f"(//{VISIBLE_TEXT}[{NORMALISED}={literal(label)}])[{rank + 1}]/following::{VISIBLE_TEXT}[1]"


def containing_xpath(label: str, rank: int = 0) -> str:
    """Selects a region that contains `label`."""
    return f"(//{VISIBLE_TEXT}[contains({NORMALISED},{literal(label)})])[{rank + 1}]"


def _step_xpath(step: PathStep) -> str:
    tag = step.tag if _PLAIN_TAG.fullmatch(step.tag) else f"*[name()={literal(step.tag)}]"
    if step.tag in _NEVER_NAMED:
        return tag
    if not step.attribute:
        return f"{tag}[not(@id|@class)]"
    attribute, name = f"@{step.attribute}", literal(step.name)
    test = f"{attribute}={name}"
    if step.had_digits:
        test = f"translate({attribute},'0123456789','')={name} and {attribute}!={name}"
    return f"{tag}[{test}]" if step.attribute == "id" else f"{tag}[{test} and not(@id)]"
