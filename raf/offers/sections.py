"""The heading that each row of a specification stands under. `Type` under `Audio` is not the product's type."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from raf.offers.layouts import Pair
from raf.page.model import Regions

MAX_HEADING_LENGTH = 50

_is_heading_tag = re.compile(r"/(?:h[2-6]|caption|legend)\b[^/]*$").search


def sections(pairs: Sequence[Pair], regions: Regions) -> Iterator[str]:
    """For each pair its section, or nothing. A heading has a heading's tag, or is like one alone between two rows."""
    between = [after.start - 1 for before, after in pairwise(pairs) if after.start == before.stop + 1]
    heading_paths = {regions.paths[index] for index in between} - {regions.paths[pair.start] for pair in pairs}
    names = Counter(pair.name for pair in pairs)
    section, depth = "", 0
    for before, pair in pairwise([Pair(0, 0, "", ""), *pairs]):
        stop, above = before.stop, pair.start - 1
        is_heading = above >= stop and (regions.paths[above] in heading_paths or _is_heading_tag(regions.paths[above]))
        if is_heading and len(regions.texts[above]) <= MAX_HEADING_LENGTH:
            section, depth = regions.texts[above].rstrip(" :："), regions.forks[pair.start]
        elif min(regions.forks[stop : pair.start + 1], default=depth) < depth:
            section = ""  # The element that holds the heading and its rows has ended.
        yield before.name if names[pair.name] > 1 and _is_under(before, pair, regions) else section


def _is_under(parent: Pair, pair: Pair, regions: Regions) -> bool:
    """In a table of three columns, a row with no first cell goes on from the last: `Pitch | Across | 0.3`, `| Down`."""
    has_second_name = parent.stop - parent.start > 2 and not any(map(str.isdigit, regions.texts[parent.start + 1]))
    return (
        has_second_name and parent.stop == pair.start and regions.paths[parent.start + 1] == regions.paths[pair.start]
    )
