"""RAF says which pages of a crawl of many shops show the same product.

The names below are imported on first use, so that importing `raf` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from raf.errors import RafError

if TYPE_CHECKING:
    from raf.api import JobSummary, Match, PageLink, PageRef, Result, link, open_result, withdraw
    from raf.pipeline.extract import extract
    from raf.pipeline.train import train

__all__ = [
    "JobSummary",
    "Match",
    "PageLink",
    "PageRef",
    "RafError",
    "Result",
    "extract",
    "link",
    "open_result",
    "train",
    "withdraw",
]

DEFAULT_OUT = "raf-out"


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'raf' has no attribute {name!r}")
    return getattr(import_module(f"raf.pipeline.{name}" if name in ("train", "extract") else "raf.api"), name)
