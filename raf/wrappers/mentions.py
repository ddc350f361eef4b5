"""Where a plain value stands on a page."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from raf.page.model import Regions
from raf.wrappers.text import SEPARATORS, squash

MAX_MENTIONS = 30
"""A value that a page repeats more often than this is in a menu or a list; the first few places are enough."""


class Mention(NamedTuple):
    """A value in the regions from `start` up to `stop`, with the text that they hold before and after it."""

    start: int
    stop: int
    lead: str = ""
    trail: str = ""

    def value(self, regions: Regions) -> str:
        text = " ".join(regions.texts[self.start : self.stop])
        return text[len(self.lead) : len(text) - len(self.trail)].strip()


def whole_regions(regions: Regions, start: int, stop: int) -> Mention:
    """The mention that fills these regions, but for separators at its ends."""
    first, last = regions.texts[start], regions.texts[stop - 1]
    lead = first[: len(first) - len(first.lstrip(SEPARATORS))]
    return Mention(start, stop, lead, last[len(last.rstrip(SEPARATORS)) :])


class PageText:
    """A page's letters and digits as one string, in which a value is found however it is split and punctuated."""

    def __init__(self, regions: Regions) -> None:
        self.regions = regions
        self._squashed = [squash(text) for text in regions.texts]
        self._ends = list(accumulate(map(len, self._squashed)))

    @cached_property
    def _text(self) -> str:
        return "".join(self._squashed)

    def find(self, value: str) -> list[Mention]:
        """The places where the value fills its regions; failing those, where it is whole words inside them."""
        wanted = squash(value)
        if not wanted:  # A price range such as `$$$`, or a rating in stars.
            return [Mention(i, i + 1) for i, text in enumerate(self.regions.texts) if text == value][:MAX_MENTIONS]
        whole: list[Mention] = []
        partial: list[Mention] = []
        for match in re.finditer(f"(?={re.escape(wanted)})", self._text):
            begin, end = match.start(), match.start() + len(wanted)
            start, last = bisect_right(self._ends, begin), bisect_left(self._ends, end)
            if end == self._ends[last] and begin == self._ends[start] - len(self._squashed[start]):
                whole.append(whole_regions(self.regions, start, last + 1))
            elif len(partial) < MAX_MENTIONS and (mention := self._inside(value, start, last + 1)):
                partial.append(mention)
        return whole[:MAX_MENTIONS] or list(dict.fromkeys(partial))

    def _inside(self, value: str, start: int, stop: int) -> Mention | None:
        text = " ".join(self.regions.texts[start:stop])
        characters = r"[\W_]*".join(re.escape(character) for character in value if character.isalnum())
        # Signs that the user typed, as in `$5` or `(555) 0100`, belong to the value. Spreadsheets drop `.00`.
        opening, closing = (re.escape(end) + "?" if not end.isalnum() else "" for end in (value[0], value[-1]))
        pattern = rf"{opening}(?<![^\W_])(?<!\d[.,]){characters}(?:[.,]0+)?(?![^\W_]|[.,]\d){closing}"
        match = re.search(pattern, text, re.IGNORECASE)
        return Mention(start, stop, text[: match.start()], text[match.end() :]) if match else None
