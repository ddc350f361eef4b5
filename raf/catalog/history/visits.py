"""A site's sightings as visits. A visit is one pass of a crawler over the site, or one edition of its feed.

A year of daily crawls of a large site would not fit in memory. So visits are put in order first, and read one by one.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from raf.catalog.history.sightings import DAY, HOUR, UNDATED, Batch, Edition, Sightings, joined

LONGEST_PAUSE = 6 * HOUR
"""Within a visit. A crawler that is throttled or restarted waits for less, and a daily one for more."""


class Visit(NamedTuple):
    sightings: Sightings
    lost: int


class _Run(NamedTuple):
    """An edition's sightings between two long pauses, or those that have no date."""

    moment: int
    edition: int
    arrival: int
    crawl: int
    first: int
    last: int
    """The times of its sightings, as the batches have them."""
    batches: list[Batch]

    def read(self) -> Sightings:
        rows = joined(batch.read() for batch in self.batches)
        rows = rows[(self.first <= rows["time"]) & (rows["time"] <= self.last)]
        return rows[np.argsort(rows["time"], kind="stable")]


def visits_of(editions: Sequence[Edition]) -> Iterator[Visit]:
    """In order of time, from editions in order of arrival.

    An edition with no dates follows all that arrived before it, and has the day on which it was linked.
    """
    runs = sorted(_runs(editions), key=lambda run: (run.moment, run.edition, run.arrival))
    for number, visit in enumerate(_merged(_timed(runs, editions))):
        visit.sightings["visit"] = number
        yield visit


def _runs(editions: Sequence[Edition]) -> Iterator[_Run]:
    earlier: dict[int, set[int]] = {}
    latest = UNDATED
    for number, edition in enumerate(editions):
        shards, known = {batch.shard for batch in edition.batches}, earlier.get(edition.crawl, set())
        earlier[edition.crawl] = shards
        if shards == known:
            continue
        # A folder that grows by a day holds all earlier days too, and they are no news.
        news = {start for batch in edition.batches if batch.shard not in known for start, _ in batch.spans}
        for first, last in _spans(edition.batches):
            if any(first <= start <= last for start in news):
                batches = [b for b in edition.batches if any(first <= start <= last for start, _ in b.spans)]
                yield _Run(first, number, batches[0].arrival, edition.crawl, first, last, batches)
                latest = max(latest, last)
        if undated := [batch for batch in edition.batches if (UNDATED, UNDATED) in batch.spans]:
            yield _Run(latest, number, undated[-1].arrival, edition.crawl, UNDATED, UNDATED, undated)


def spans_of(sightings: Sightings) -> list[tuple[int, int]]:
    """The first and last time of each stretch without a long pause."""
    times = np.unique(sightings["time"])
    stretches = np.split(times, np.flatnonzero(np.diff(times) > LONGEST_PAUSE) + 1)
    return [(int(stretch[0]), int(stretch[-1])) for stretch in stretches if len(stretch)]


def _spans(batches: Sequence[Batch]) -> list[tuple[int, int]]:
    """The same for the dated sightings of several batches."""
    spans: list[tuple[int, int]] = []
    for first, last in sorted(span for batch in batches for span in batch.spans if span != (UNDATED, UNDATED)):
        if spans and first - spans[-1][1] <= LONGEST_PAUSE:
            spans[-1] = spans[-1][0], max(spans[-1][1], last)
        else:
            spans.append((first, last))
    return spans


def _timed(runs: Sequence[_Run], editions: Sequence[Edition]) -> Iterator[tuple[_Run, Sightings]]:
    last_undated: dict[int, Sightings] = {}
    last_runs = {run.crawl: run for run in runs if run.first == UNDATED}
    for place, run in enumerate(runs):
        rows = run.read()
        if run.first == UNDATED:
            if run.crawl in last_undated:
                _keep_arrivals(rows, last_undated.pop(run.crawl))
            if run is not last_runs[run.crawl]:
                last_undated[run.crawl] = rows
            # Times must not run backwards where dated and undated crawls of a site alternate.
            following = next((later.moment for later in runs[place:] if later.first != UNDATED), None)
            rows["time"] = np.clip(editions[run.edition].linked // DAY * DAY, run.moment, following)
        rows["moment"] = run.moment if run.first == UNDATED else rows["time"]
        yield run, rows


def _keep_arrivals(rows: Sightings, before: Sightings) -> None:
    """A capture that its crawl held before is no newer because something else in the crawl has changed."""
    before = before[before["content"] >= 0]
    before = before[np.lexsort((before["arrival"], before["content"]))]
    is_repeat = np.isin(rows["content"], before["content"])
    places = np.searchsorted(before["content"], rows["content"][is_repeat], side="right") - 1
    rows["arrival"][is_repeat] = before["arrival"][places]
    rows["is_repeat"] |= is_repeat


def _merged(runs: Iterable[tuple[_Run, Sightings]]) -> Iterator[Visit]:
    """A site may be spread over several crawls of one day."""
    opening, visit = None, None
    for run, rows in runs:
        lost = sum(batch.lost for batch in run.batches)
        if opening and visit and _continues(opening, visit.sightings, run, rows):
            visit = Visit(joined((visit.sightings, rows)), visit.lost + lost)
        else:
            yield from [visit] if visit else []
            opening, visit = run, Visit(rows, lost)
    yield from [visit] if visit else []


def _continues(opening: _Run, so_far: Sightings, run: _Run, rows: Sightings) -> bool:
    if UNDATED in (opening.first, run.first) or run.first - so_far["time"].max() > LONGEST_PAUSE:
        return False
    if run.first == opening.first and run.crawl != opening.crawl:
        return True
    pages, more = np.unique(so_far["page"]), np.unique(rows["page"])
    return 2 * len(np.intersect1d(pages, more, assume_unique=True)) <= min(len(pages), len(more))
