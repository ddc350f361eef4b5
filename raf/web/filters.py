"""How templates print values."""

import re
from collections.abc import Callable
from datetime import datetime

from raf.resolve.reasons import KINDS


def number(count: int) -> str:
    return f"{count:,}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    return f"{share:.0%}"


def moment(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC"


def identifier_kind(kind: str) -> str:
    return KINDS.get(kind, kind)


def spaced(name: str) -> str:
    """`OutOfStock` as `out of stock`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()


def is_web_url(url: str) -> bool:
    """Whether a crawled URL may be a link. Any other scheme, such as `javascript:`, stays text."""
    return url.lower().startswith(("http://", "https://"))


FILTERS: dict[str, Callable[..., object]] = {
    f.__name__: f for f in (number, counted, percent, moment, identifier_kind, spaced, is_web_url)
}
