"""What the loop tells people about its work."""

from msgspec import Struct


class HeadTail(Struct, frozen=True):
    """A count over the head (large) sources and over the tail (small) ones, as in Appendix A.1."""

    head: int = 0
    tail: int = 0

    @property
    def total(self) -> int:
        return self.head + self.tail


class IterationReport(Struct, frozen=True):
    """Where the loop stands after an iteration. All counts but `new_identifiers` are totals so far."""

    number: int
    sources: HeadTail
    extractors_kept: HeadTail
    extractors_dropped: HeadTail
    identifiers: HeadTail
    """An identifier counts as head if any head source prints it."""
    links: HeadTail
    """Pages with an identifier that another site confirms."""
    new_identifiers: int
    seconds: float
    is_last: bool


class ExtractorReport(Struct, frozen=True):
    """An extractor that was tried on a source, and what became of it."""

    key: str
    source: str
    site: str
    xpath: str
    """For records, the field's JSON Pointer."""
    label: str
    kept: bool
    reason: str
    belief: float
    coverage: float
    """The share of the source's pages on which it found an identifier."""
    samples: tuple[str, ...]


class SourceReport(Struct, frozen=True):
    key: str
    site: str
    category: str
    pages: int
    is_head: bool
    iteration: int | None
    """The iteration that reached it, if one did."""
    community: int | None
    reason: str
    """Why it yielded no identifier. Empty if it did."""
