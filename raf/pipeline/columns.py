"""The rules for columns that hold for a job, and what it says about the columns of the feeds that it has read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import msgspec

from raf.crawl.feeds.column_rules import ColumnRule, column_key
from raf.crawl.model import Capture, Skip
from raf.pipeline.job import Job
from raf.store.collection import Collection
from raf.store.jobs import finished_requests
from raf.text import printable

LAYOUTS_SHOWN = 8
FEEDS_NAMED = 2

Layout = tuple[tuple[str, str], ...]
"""The path and the role of each column that has one."""

_BLOBS = "columns/"


def rules_in_force(collection: Collection, given: tuple[ColumnRule, ...] | None = None) -> tuple[ColumnRule, ...]:
    """Those that are given now, or else those that the collection was last given."""
    earlier = (request.columns for request in finished_requests(collection))
    return next((rules for rules in (given, *earlier) if rules is not None), ())


def noting_columns(job: Job, shard_id: int, entries: Iterable[Capture | Skip]) -> Iterator[Capture | Skip]:
    """Passes a shard's entries on, and keeps the layout of each feed among them for the summary."""
    layouts: dict[str, Layout] = {}
    for entry in entries:
        if isinstance(entry, Capture) and entry.feed:
            layouts[entry.feed] = entry.columns
        yield entry
    if layouts:
        job.scratch.put(f"{_BLOBS}{shard_id}", msgspec.msgpack.encode(layouts))


def noted_layouts(job: Job) -> dict[str, Layout]:
    blobs = job.scratch.get_many(job.scratch.names(_BLOBS)).values()
    return dict(sorted(item for blob in blobs for item in msgspec.msgpack.decode(blob, type=dict[str, Layout]).items()))


def describe_layouts(layouts: dict[str, Layout]) -> tuple[str, ...]:
    """A line for each layout, the commonest first: `alder.csv: id, Bezeichnung as title, EAN as gtin`."""
    feeds = defaultdict(list)
    for feed, layout in layouts.items():
        feeds[tuple(sorted(layout, key=lambda column: column[1]))].append((feed.rpartition("/")[2], layout))
    groups = sorted(feeds.values(), key=len, reverse=True)
    lines = [f"{_feeds([name for name, _ in group])}: {_columns(group[0][1])}" for group in groups[:LAYOUTS_SHOWN]]
    if others := sum(map(len, groups[LAYOUTS_SHOWN:])):
        lines.append(f"{others:,} more with other columns")
    return tuple(printable(line, 1_000) for line in lines)


def unused_rules(job: Job, layouts: dict[str, Layout]) -> Iterator[str]:
    """A warning for each new rule that names no column of the feeds, as a typing error would."""
    earlier = rules_in_force(job.collection)
    rules = [rule for rule in job.request.columns or () if rule not in earlier]
    if rules and not layouts:
        yield "No feed was read. The rules for columns take effect when a crawl with feeds is named."
        return
    found = {(column_key(path), role) for layout in layouts.values() for path, role in layout}
    for rule in rules:
        if (column_key(rule.column), rule.role) not in found:
            feeds = f"The first records of {rule.feed or 'the feeds that were read'}"
            yield printable(f"{feeds} have no column {rule.column}, which was to be the {rule.role}.", 300)


def _feeds(names: list[str]) -> str:
    named = list(dict.fromkeys(names))[:FEEDS_NAMED]
    more = f" and {len(names) - len(named):,} more" if len(names) > len(named) else ""
    return ", ".join(named) + more


def _columns(layout: Layout) -> str:
    names = ((path[1:].replace("/", ".").replace("~1", "/").replace("~0", "~"), role) for path, role in layout)
    return ", ".join(role if name == role else f"{name} as {role}" for name, role in names) or "no known column"
