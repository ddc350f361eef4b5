"""The date that a crawl's folder gives it."""

import re
from datetime import UTC, datetime

_DATED = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)(?:[T_ -](\d\d)[-:]?(\d\d)(?:[-:]?(\d\d))?)?(?!\d)")


def date_in_name(name: str) -> datetime | None:
    """The date, and perhaps the time in UTC, of a name such as `2024-05-01`, `shops-20240501` or `2024-05-01T0630`."""
    if not (found := _DATED.search(name)):
        return None
    year, month, day, hour, minute, second = (int(part or 0) for part in found.group(1, 3, 4, 5, 6, 7))
    try:
        date = datetime(year, month, day, tzinfo=UTC)
    except ValueError:
        return None
    is_time = hour < 24 and minute < 60 and second < 60
    return date.replace(hour=hour, minute=minute, second=second) if is_time else date


def crawl_date(location: str) -> datetime | None:
    """From the crawl's own name, or else from that of the folder that holds it."""
    folder, _, name = location.rstrip("/").rpartition("/")
    return date_in_name(name) or date_in_name(folder.rpartition("/")[2])
