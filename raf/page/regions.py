"""The regions of an HTML tree (section 3.1: every text leaf is a region).

This walk is the hottest loop of ingest, so it is written for speed.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

from lxml import etree

from raf.crawl.reasons import TOO_DEEP, Refused
from raf.page.model import Regions
from raf.page.paths import BLANKS, is_named, write_step

LONGEST_PATH = 4096
"""Every region repeats its path, so a longer one could cost far more memory than the page has bytes."""
PIECES_OF_A_PRICE = 8
"""The elements that one struck price may be set in."""

_NOT_TEXT = frozenset({"script", "style", etree.Comment, etree.ProcessingInstruction, etree.Entity})
_HIDING_ATTRIBUTES = etree.XPath(".//@style[contains(., 'none')] | .//@hidden")
_STRIKING_ATTRIBUTES = etree.XPath(".//@style[contains(., 'line-through')]")
_hides = re.compile(r"display\s*:\s*none").search
_SAME_PAGE = ("#", "javascript:")


def read_regions(roots: Sequence[etree._Element]) -> Regions:
    """The regions under the root elements of one document."""
    regions = Regions([], [], [], [], [])
    paths, texts, depths, forks, in_link = regions.paths, regions.texts, regions.depths, regions.forks, regions.in_link
    children: Iterator[Any] = iter(roots)
    hidden, hidden_depth = {element for root in roots for element in _hidden_elements(root)}, 0
    struck = {element for root in roots for element in _struck_elements(root)}
    path = anchor = ""
    linked = False
    depth = fork = 0
    stack: list[tuple[Iterator[Any], str, str, bool, str | None]] = []
    while True:
        element = next(children, None)
        if element is None:
            if not stack:
                return regions
            children, path, anchor, linked, text = stack.pop()
            if depth == hidden_depth:
                hidden_depth = 0
            depth -= 1
            if depth < fork:
                fork = depth
        elif (tag := element.tag) not in _NOT_TEXT and ((text := element.text) or len(element)):
            stack.append((children, path, anchor, linked, element.tail))
            children = iter(element)
            path, anchor = _descend(path, anchor, tag, element.get("id"), element.get("class"))
            depth += 1
            if element in hidden and not hidden_depth:
                hidden_depth = depth
            if tag == "a":
                linked = not element.get("href", "#").startswith(_SAME_PAGE)
            if struck and element in struck and text and text.strip(BLANKS):
                regions.struck.append(len(paths))
        else:
            text = element.tail
        if text and depth and (text := text.strip(BLANKS)):
            if hidden_depth:
                regions.hidden.append(len(paths))
            paths.append(path)
            texts.append(" ".join(text.split()) or text)
            depths.append(depth)
            forks.append(fork)
            in_link.append(linked)
            fork = depth


def _hidden_elements(root: etree._Element) -> list[etree._Element]:
    """Some pages hide all their body until their scripts have run, which says nothing about any part."""
    found: Any = _HIDING_ATTRIBUTES(root)
    elements = (text.getparent() for text in found if text.attrname == "hidden" or _hides(text))
    return [element for element in elements if element.tag not in ("html", "body")]


def _struck_elements(root: etree._Element) -> list[etree._Element]:
    found: Any = _STRIKING_ATTRIBUTES(root)
    return [element for style in found for element in islice(style.getparent().iter(), PIECES_OF_A_PRICE)]


@lru_cache(maxsize=1 << 14)
def _descend(path: str, anchor: str, tag: str, element_id: str | None, element_class: str | None) -> tuple[str, str]:
    """A child's path, and its anchor: the part of the path from the nearest named element."""
    step = write_step(tag, element_id, element_class)
    if len(path) + len(step) > LONGEST_PATH:
        raise Refused(TOO_DEEP, f"the path of an element is longer than {LONGEST_PATH:,} characters")
    if is_named(step):
        return f"{anchor}/{step}", f"//{step}"
    return f"{path}/{step}", f"{anchor}/{step}"
