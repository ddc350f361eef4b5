"""Who is looking at a page."""

from msgspec import Struct


class Visitor(Struct, frozen=True):
    name: str
    """Stored with the visitor's review decisions."""
    may_write: bool
    may_start_jobs: bool = True
    """Counts only together with `may_write`."""
