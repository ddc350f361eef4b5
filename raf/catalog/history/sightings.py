"""What the crawls of a site saw, as arrays. Times are milliseconds since 1970."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Sightings = NDArray[np.void]
"""Rows of `SIGHTING`: each is one request for one page."""

_NUMBERS = ("page", "content", "time", "moment", "visit", "arrival", "shard")
SIGHTING = np.dtype(
    [*((name, np.int64) for name in _NUMBERS), ("is_repeat", np.bool_), ("is_skip", np.bool_)], align=True
)
"""`page` and `content` number the site's pages and their distinct parsed contents. Sightings happen in order of
`moment`, `visit` and `arrival`. The moment is the time, if the crawl gives one. A repeat is an undated capture that
its crawl held before, and has the arrival that it had then. A skip came with no content of its own."""

GONE, UNCHANGED, UNANSWERED = -1, -2, -3
"""In place of a content: a 404 or 410; a revisit or a 304; a block page, a server's error or an unreadable answer."""

UNDATED = 0
HOUR = 3_600_000
DAY = 24 * HOUR

DAMAGED = 1 << 40
"""As a number of lost entries: a damaged file may have held any number."""


class Batch(NamedTuple):
    """What one shard holds of a site."""

    shard: int
    arrival: int
    read: Callable[[], Sightings]
    spans: list[tuple[int, int]]
    """See `spans_of`. Undated sightings are a span of their own."""
    lost: int
    """Entries of the shard that could not be read, and may have been any of the site's pages."""


class Edition(NamedTuple):
    """A crawl as one job found it. A feed that is overwritten each day is one crawl with many editions."""

    crawl: int
    linked: int
    batches: list[Batch]


def joined(parts: Iterable[Sightings]) -> Sightings:
    """As opaque rows. Else NumPy compares the fields of all parts, which takes longer than a small site's work."""
    row = np.dtype((np.void, SIGHTING.itemsize))
    return np.concatenate([np.empty(0, row), *(part.view(row) for part in parts)]).view(SIGHTING)
