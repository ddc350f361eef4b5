"""What each page of a site showed from when to when, and which of its captures counts today."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from raf.catalog.history.absence import with_absences
from raf.catalog.history.sightings import GONE, UNANSWERED, UNCHANGED, Edition, Sightings, joined
from raf.catalog.history.visits import Visit, visits_of

LEAST_ROOM = 500_000
"""After so many sightings those that tell nothing new are dropped, so memory follows the changes and not the days."""


class Timeline(NamedTuple):
    newest: Sightings
    """The capture that counts, for each page that has one."""
    spells: NDArray[np.int64]
    """Rows of page, content or `GONE`, and the first and last time that it was seen so. In order of page and time."""


def timeline(editions: Sequence[Edition], addresses: NDArray[np.int64]) -> Timeline:
    """The editions are in order of arrival. `addresses` are those of `with_absences`."""
    if not editions:
        return Timeline(joined(()), np.empty((0, 4), np.int64))
    visits: Iterable[Visit] = visits_of(editions)
    if len(addresses) == len(editions) == 1:  # A crawl may have thousands of sites of one page, seen once.
        visits = list(visits)
        rows = joined(visit.sightings for visit in visits)
        if len(rows) == 1 and rows["content"][0] >= 0:
            return Timeline(rows, np.array([[rows[name][0] for name in ("page", "content", "time", "time")]]))
    parts: list[Sightings] = []
    room = LEAST_ROOM
    for part in with_absences(visits, addresses):
        parts.append(part[part["content"] != UNANSWERED])
        if (room := room - len(part)) < 0:
            parts = [_without_middles(_in_order(joined(parts)))]
            room = max(LEAST_ROOM, len(parts[0]))
    rows = _in_order(joined(parts))
    captures = rows[rows["content"] >= 0]
    return Timeline(captures[_is_last(captures, "page")], _spells(rows))


def _in_order(rows: Sightings) -> Sightings:
    """Of two sightings of a page at one moment of a visit, only the later arrival counts."""
    rows = rows[np.lexsort([rows[name] for name in ("arrival", "visit", "moment", "page")])]
    rows = rows[_is_last(rows, "page", "moment", "visit")]
    rows["content"][rows["is_repeat"] & (rows["content"] >= 0) & _is_overtaken(rows)] = UNCHANGED
    return rows


def _without_middles(rows: Sightings) -> Sightings:
    """Only the first and the last of each run of equal sightings."""
    ends = _is_last(rows, "page", "content")
    return rows[ends | np.roll(ends, 1)]


def _is_last(rows: Sightings, *fields: str) -> NDArray[np.bool_]:
    """Whether each row ends a run of rows that agree in the fields."""
    is_last = np.ones(len(rows), np.bool_)
    is_last[:-1] = np.any([np.diff(rows[name]) != 0 for name in fields], axis=0)
    return is_last


def _is_overtaken(rows: Sightings) -> NDArray[np.bool_]:
    """Whether a capture of the page that arrived later comes before it."""
    _, ranks = np.unique(np.where(rows["content"] >= 0, rows["arrival"], 0), return_inverse=True)
    by_page = rows["page"] * len(rows) + ranks
    is_overtaken: NDArray[np.bool_] = by_page < np.maximum.accumulate(by_page)
    return is_overtaken


def _spells(rows: Sightings) -> NDArray[np.int64]:
    last_capture = np.maximum.accumulate(np.where(rows["content"] >= 0, np.arange(len(rows)), -1))
    was_captured = (last_capture >= 0) & (rows["page"][last_capture] == rows["page"])
    rows["content"] = np.where(rows["content"] == GONE, GONE, rows["content"][last_capture])
    rows = rows[was_captured]
    ends = _is_last(rows, "page", "content")
    first, last = rows[np.roll(ends, 1)], rows[ends]
    return np.column_stack([first["page"], first["content"], first["time"], last["time"]])
