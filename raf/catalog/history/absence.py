"""Which pages are gone because a visit that covers them lacks them.

No crawl says whether it is complete. So a site's pages are kept in sections, which are the pages that get crawled
together, such as those of one feed. A visit covers a section if it has an answer for most of its listed pages.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from raf.catalog.history.sightings import DAY, GONE, UNANSWERED, Sightings
from raf.catalog.history.visits import Visit

COVERED_SHARE = 0.75
"""A shop drops a few in a hundred of its offers between two crawls. A crawl that was cut short lacks far more."""

SETTLING_TIME = 35 * DAY
"""A shop may really drop much of its range. That is believed once all visits have agreed for this long, which is more
than the time between the monthly full crawls of one who crawls only the best sellers daily."""

Mask = NDArray[np.bool_]


def with_absences(visits: Iterable[Visit], addresses: NDArray[np.int64]) -> Iterator[Sightings]:
    """The sightings of each visit, and a `GONE` one for each page that it should have had.

    `addresses` numbers each page's id in its feed, or its URL. Goods are also gone once others have their address.
    """
    count = len(addresses)
    listed, previous = np.zeros(count, np.bool_), np.zeros(count, np.bool_)
    sections = np.full(count, -1)
    steady_since = 0
    for number, visit in enumerate(visits):
        rows, time = visit.sightings, int(visit.sightings["time"][0])
        asked, answered = _mask(count, rows), _mask(count, rows[rows["content"] != UNANSWERED])
        present = _mask(count, rows[(rows["content"] != UNANSWERED) & (rows["content"] != GONE)])
        covered = _covered(sections, listed, answered)
        if not previous.any() or (present & previous).sum() < COVERED_SHARE * max(present.sum(), previous.sum()):
            steady_since = time
        is_settled = time - steady_since >= SETTLING_TIME
        missing = listed & ~asked & (covered | is_settled | np.isin(addresses, addresses[present]))
        yield rows
        if missing.sum() > visit.lost:
            yield _gone(rows, np.flatnonzero(missing))
            listed &= ~missing
        listed = (listed & ~answered) | present
        known = sections[present & (sections >= 0)]
        sections[covered | (present & (sections < 0))] = np.bincount(known).argmax() if len(known) else number
        previous = present if present.any() else previous


def _covered(sections: NDArray[np.int64], listed: Mask, answered: Mask) -> Mask:
    """The pages of the sections that are covered. One missing page makes no crawl partial, however small the site."""
    sizes = np.bincount(sections[listed])
    found = np.bincount(sections[listed & answered], minlength=len(sizes))
    is_covered = (found > 0) & ((found >= COVERED_SHARE * sizes) | (found == sizes - 1))
    return np.isin(sections, np.flatnonzero(is_covered))


def _mask(count: int, rows: Sightings) -> Mask:
    mask = np.zeros(count, np.bool_)
    mask[rows["page"]] = True
    return mask


def _gone(visit: Sightings, pages: NDArray[np.int64]) -> Sightings:
    """At the start of the visit."""
    rows = np.repeat(visit[:1], len(pages))
    rows["page"], rows["content"], rows["arrival"] = pages, GONE, visit["arrival"].max()
    return rows
