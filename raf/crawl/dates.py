"""Dates in the names of crawls, folders and files."""

import re
from datetime import UTC, datetime

_DATED = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)(?:[T_ -](\d\d)[-:]?(\d\d)(?:[-:]?(\d\d))?)?(?!\d)")
_YEAR, _MONTH, _DAY = r"20\d\d", r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
_MONTH_NAME = (
    r"(?:jan|feb|m[aä]r|apr|ma[yi]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])(?:uary?|ruary?|ch|z|il|[eiy]|ust|t?ember|ober|t)?"
)
_ANY_DATE = re.compile(
    rf"""[ _.-]*(?<!\d)(?:
        (?:{_YEAR}[-_.]?{_MONTH}[-_.]?{_DAY} | {_DAY}[-_.]{_DAY}[-_.](?:{_YEAR}|\d\d) | {_DAY}{_DAY}{_YEAR}
            | {_YEAR}[-_.]\d\d?[-_.]\d\d? | \d\d?[-_.]\d\d?[-_.]{_YEAR})
            (?:(?:[T_\ -]|\ at\ )?\d\d[-:._h]?\d\d(?:[-:._]?\d\d(?:\.?\d{{3,6}})?)?(?:Z|\+\d\d[-:]?\d\d)?)?
        | {_YEAR}[-_.](?:{_MONTH}|W\d\d)
        | (?:\d\d?[-_.\ ]?|(?<![^\W_])){_MONTH_NAME}[-_.\ ]?(?:\d\d?[-_.,\ ]+)?{_YEAR}
        | 1[5-9]\d{{8}}(?:\d{{3}})?  # Seconds or milliseconds since 1970.
    )(?!\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_DATE_FOLDERS = re.compile(rf"(?<![^/])(?:year=)?({_YEAR})/(?:month=)?({_MONTH})(?:/(?:day=)?({_DAY}))?(?![^/])")


DAY_OR_MONTH = (
    "(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|may|june|july|august|september|october"
    "|november|december"
)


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


def without_dates(name: str) -> str:
    """Also without those that give no time to a capture, since they do not say which number is the day.

    >>> [without_dates(name) for name in ("alder-2024-05-01T0630", "01.05.2024 alder", "alder May 2024", "alder24")]
    ['alder', 'alder', 'alder', 'alder24']
    """
    lasting = _ANY_DATE.sub("", name)
    return name if lasting == name else lasting.strip(" _.-()")


def join_date_folders(folders: list[str]) -> list[str]:
    """With `2024/05/01` as the one name `2024-05-01`."""
    path = _DATE_FOLDERS.sub(lambda found: "-".join(filter(None, found.groups())), "/".join(folders))
    return path.split("/") if folders else []
