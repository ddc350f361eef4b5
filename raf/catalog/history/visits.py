"""A site's sightings as visits. A visit is one pass of a crawler over the site, or one edition of its feed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from raf.catalog.history.sightings import DAY, HOUR, UNDATED, Batch, Edition, Sightings, joined

LONGEST_PAUSE = 6 * HOUR
"""Within a visit. A crawler that is throttled or restarted waits for less, and a daily one for more."""


@dataclass
class Visit:
    sightings: Sightings
    crawl: int
    edition: int
    lost: int
    is_dated: bool

    @property
    def start(self) -> tuple[int, int, int]:
        return int(self.sightings["moment"][0]), self.edition, int(self.sightings["arrival"][0])


def visits_of(editions: Sequence[Edition]) -> list[Visit]:
    """In order of time, from editions in order of arrival.

    An edition with no dates follows all that arrived before it, and has the day on which it was linked.
    """
    dated: list[Visit] = []
    undated: list[Visit] = []
    earlier: dict[int, set[int]] = {}
    last_undated: dict[int, Sightings] = {}
    latest = UNDATED
    for number, edition in enumerate(editions):
        shards, known = {batch.shard for batch in edition.batches}, earlier.get(edition.crawl, set())
        earlier[edition.crawl] = shards
        if shards == known:
            continue
        for run in _dated_runs(edition, shards - known):
            run["moment"] = run["time"]
            dated.append(Visit(run, edition.crawl, number, _lost(edition.batches, run), is_dated=True))
            latest = max(latest, int(run["time"][-1]))
        rows = joined(batch.sightings[batch.sightings["time"] == UNDATED] for batch in edition.batches)
        if len(rows):
            _keep_arrivals(rows, last_undated.get(edition.crawl, rows[:0]))
            rows["time"], rows["moment"] = edition.linked // DAY * DAY, latest
            undated.append(Visit(rows, edition.crawl, number, _lost(edition.batches, rows), is_dated=False))
        last_undated[edition.crawl] = rows
    visits = sorted([*_merged(sorted(dated, key=lambda visit: visit.start)), *undated], key=lambda visit: visit.start)
    _fit_days_of_linking(visits)
    for number, visit in enumerate(visits):
        visit.sightings["visit"] = number
    return visits


def _dated_runs(edition: Edition, new_shards: set[int]) -> Iterator[Sightings]:
    """The edition's dated sightings, cut at long pauses. Only runs that a new shard has a part in are news."""
    times = {batch.shard: batch.sightings["time"] for batch in edition.batches}
    first = min((int(times[shard].min()) for shard in new_shards), default=UNDATED)
    # A folder that grows by a day holds all earlier days too, and they need not be sorted each time.
    rows = joined(batch.sightings for batch in edition.batches if times[batch.shard].max() >= first - 2 * DAY)
    rows = rows[rows["time"] != UNDATED]
    rows = rows[np.argsort(rows["time"], kind="stable")]
    for run in np.split(rows, np.flatnonzero(np.diff(rows["time"]) > LONGEST_PAUSE) + 1):
        if np.isin(run["shard"], list(new_shards)).any():
            yield run


def _keep_arrivals(rows: Sightings, before: Sightings) -> None:
    """A capture that its crawl held before is no newer because something else in the crawl has changed."""
    before = before[before["content"] >= 0]
    before = before[np.lexsort((before["arrival"], before["content"]))]
    is_repeat = np.isin(rows["content"], before["content"])
    places = np.searchsorted(before["content"], rows["content"][is_repeat], side="right") - 1
    rows["arrival"][is_repeat] = before["arrival"][places]
    rows["is_repeat"] |= is_repeat


def _lost(batches: Sequence[Batch], rows: Sightings) -> int:
    shards = set(np.unique(rows["shard"]).tolist())
    return sum(batch.lost for batch in batches if batch.shard in shards)


def _merged(runs: Sequence[Visit]) -> list[Visit]:
    """A site may be spread over several crawls of one day."""
    visits: list[Visit] = []
    for run in runs:
        if visits and _continues(visits[-1], run):
            visits[-1].sightings = joined((visits[-1].sightings, run.sightings))
            visits[-1].lost += run.lost
        else:
            visits.append(run)
    return visits


def _continues(visit: Visit, run: Visit) -> bool:
    if run.start[0] - visit.sightings["time"].max() > LONGEST_PAUSE:
        return False
    if run.start[0] == visit.start[0] and run.crawl != visit.crawl:
        return True
    pages, more = np.unique(visit.sightings["page"]), np.unique(run.sightings["page"])
    return 2 * len(np.intersect1d(pages, more, assume_unique=True)) <= min(len(pages), len(more))


def _fit_days_of_linking(visits: Sequence[Visit]) -> None:
    """So that times never run backwards, where dated and undated crawls of a site alternate."""
    following = None
    for visit in reversed(visits):
        if visit.is_dated:
            following = visit.start[0]
        else:
            visit.sightings["time"] = np.clip(visit.sightings["time"], visit.start[0], following)
