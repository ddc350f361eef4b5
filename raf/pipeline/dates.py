"""The date that a crawl's folder gives it."""

from datetime import datetime

from raf.crawl.dates import date_in_name

__all__ = ["crawl_date", "date_in_name"]


def crawl_date(location: str) -> datetime | None:
    """From the crawl's own name, or else from that of the folder that holds it."""
    folder, _, name = location.rstrip("/").rpartition("/")
    return date_in_name(name) or date_in_name(folder.rpartition("/")[2])
