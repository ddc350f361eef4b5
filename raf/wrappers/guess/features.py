"""A page's regions as the CRF sees them."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from raf.page.model import Page
from raf.page.parse import field_name
from raf.wrappers.guess.crf import Features
from raf.wrappers.guess.segments import Segment, Template
from raf.wrappers.guess.shapes import bucket, shape_features, word_features
from raf.wrappers.rules import positions
from raf.wrappers.text import COLONS, SEPARATORS, name_words, squash, words

ROLES = ("is the page's heading", "opens the window's title", "is part of the window's title")

_EMPHASIS = re.compile(r"/(h[1-6]|title|option|button|label|th|dt)\b")


class Described(NamedTuple):
    """A region's features, in groups that training can leave out."""

    shape: tuple[str, ...]
    words: tuple[str, ...]
    node: tuple[str, ...]
    markup: tuple[str, ...]
    """The tags, ids and classes around it."""
    label: tuple[str, ...] = ()
    site: tuple[str, ...] = ()

    def features(self, without: tuple[str, ...] = ()) -> Features:
        groups = (group for name, group in zip(self._fields, self, strict=True) if name not in without)
        return ["bias", *(feature for group in groups for feature in group)]


class PageFeatures:
    """Without a template, only what the page itself shows."""

    def __init__(self, page: Page, template: Template | None) -> None:
        self.regions = regions = page.regions
        self.is_record, self.template = page.is_record, template
        window = next((t for p, t in zip(regions.paths, regions.texts, strict=True) if p.endswith("/title")), "")
        self._window, self._window_words = squash(window), set(words(window))
        self._path_counts = Counter(regions.paths)
        self._text_counts = Counter(map(squash, regions.texts))
        self.names = template.row_names(regions) if template and not page.is_record else set()
        self.heading = max(range(len(regions.texts)), key=self._heading_score, default=0)

    def value(self, index: int) -> str:
        text = self.regions.texts[index]
        return text[len(self.template.inline_name(text)) if self.template else 0 :].strip(SEPARATORS)

    def label(self, index: int) -> str:
        """What the page calls this region, if anything."""
        texts = self.regions.texts
        if self.is_record:
            return field_name(self.regions.paths[index])
        if not self.template or not index:
            return ""
        before = index - 1 - (index > 1 and not squash(texts[index - 1]))
        named = before in self.names or (
            before - 1 not in self.names
            and self.template.is_name(texts[before])
            and not self.template.inline_name(texts[before])
        )
        return self.template.inline_name(texts[index]) or (texts[before] if named else "")

    def is_named(self, index: int) -> bool:
        """Whether a name surely opens this region or stands before it, so that a new value starts here."""
        return index - 1 in self.names or self.label(index).endswith(COLONS)

    def roles(self, index: int) -> tuple[bool, ...]:
        """Which of `ROLES` the region has."""
        squashed = squash(self.value(index))
        found = self._window.find(squashed) if len(squashed) > 2 else -1
        return squashed == squash(self.value(self.heading)), found == 0, found >= 0

    def nearest(self, text: str, index: int) -> int | None:
        """The region closest to `index` that reads `text`."""
        return min(positions(self.regions.texts, text), key=lambda at: abs(at - index), default=None)

    def describe(self, index: int, segment: Segment) -> Described:
        value, path = self.value(index), self.regions.paths[index]
        described = Described(shape_features(value), word_features(value), self._node(index), _markup(path))
        if not self.template:
            return described
        label = self.label(index)
        nearby = () if label or index - segment.start > 3 else words(segment.opener[1])[:5]
        names = (*(f"name={word}" for word in words(label)[:6]), *(f"under={word}" for word in nearby))
        return described._replace(label=names, site=self._site(index, self.template))

    def _node(self, index: int) -> tuple[str, ...]:
        squashed, own = squash(self.value(index)), words(self.value(index))
        found = self._window.find(squashed) if len(squashed) > 2 else -1
        return (
            f"link={self.regions.in_link[index]}",
            f"in title={'no' if found < 0 else 'start' if found == 0 else 'later'}",
            f"title words={bucket(sum(word in self._window_words for word in own) / max(1, len(own)), (0.3, 0.7))}",
            f"is heading={index == self.heading}",
            f"from heading={bucket(index - self.heading, (-40, -10, -1, 0, 5, 15, 40, 100))}",
            f"repeats={bucket(self._text_counts[squashed], (1, 3))}",
        )

    def _site(self, index: int, template: Template) -> tuple[str, ...]:
        path, text = self.regions.paths[index], self.regions.texts[index]
        return (
            f"same text={bucket(template.node_share((path, text)), (0.25, 0.6, 0.9))}",
            f"path on pages={bucket(template.path_share(path), (0.3, 0.75))}",
            f"path on page={bucket(self._path_counts[path], (1, 3, 10))}",
            f"is name={index in self.names}",
            f"is named={bool(self.label(index))}",
        )

    def _heading_score(self, index: int) -> float:
        """The page's heading is the prominent region that has most in common with the window's title."""
        path, text = self.regions.paths[index], self.regions.texts[index]
        if path.endswith("/title") or (self.template and (path, text) in self.template.static):
            return -1
        own = set(words(text[:300]))
        shared = len(own & self._window_words)
        prominence = 0.6 if "/h1" in path else 0.3 if "/h2" in path or "title" in path.lower() else 0
        return shared / (len(own) + 1) * min(1, shared / 2) + prominence - 0.3 * self.regions.in_link[index]


@lru_cache(maxsize=1 << 12)
def _markup(path: str) -> tuple[str, ...]:
    *_, parent, own = path.split("/")
    near = [word for step in (parent, own) for word in name_words(re.sub(r"^[^.#]*", "", step))]
    return tuple(dict.fromkeys((*(f"in={tag}" for tag in _EMPHASIS.findall(path)), *(f"name={w}" for w in near))))
