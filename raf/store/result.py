"""Reading a job's result."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

import msgspec
from sqlalchemy import Column, ColumnElement, select

from raf.discover.report import ExtractorReport, IterationReport, SourceReport
from raf.errors import RafError
from raf.page.model import MASTER_SITE, PageRef
from raf.resolve.answers import Match
from raf.resolve.result import BriefLink, PageLink
from raf.store.columns import decode, text_hash, unpack
from raf.store.database import Database
from raf.store.master_tables import master_rows
from raf.store.model import ResultCounts
from raf.store.tables import iterations, link_blocks, links, results
from raf.work import batched

if TYPE_CHECKING:
    from raf.pipeline.lookup import Lookup, Offers

T = TypeVar("T")

LinkKind = type[Sequence[PageLink]]
"""A list of `PageLink`, or of a subclass that leaves some fields encoded."""

LINKS_PER_BLOCK = 64
"""Enough for the evidence to compress well, and few enough that looking up one page stays quick."""

BLOCKS_PER_QUERY = 128


class Result:
    """It never changes, and can be read until two more jobs of its collection have finished."""

    def __init__(self, database: Database, job_id: int) -> None:
        self.database, self.job_id = database, job_id

    @cached_property
    def counts(self) -> ResultCounts:
        return self._report(results.c.counts, ResultCounts)

    @cached_property
    def site_positions(self) -> dict[str, range]:
        """Where each site's pages lie among the links."""
        spans = self._report(results.c.sites, dict[str, tuple[int, int]])
        return {site: range(*span) for site, span in spans.items()}

    def previous(self) -> "Result | None":
        with self.database.read() as connection:
            job_id = connection.scalar(select(results.c.previous_id).where(results.c.job_id == self.job_id))
        return None if job_id is None else Result(self.database, job_id)

    def sources(self) -> list[SourceReport]:
        return self._report(results.c.sources, list[SourceReport])

    def extractors(self) -> list[ExtractorReport]:
        return self._report(results.c.extractors, list[ExtractorReport])

    def similarities(self) -> list[tuple[str, str, float]]:
        return self._report(results.c.similarities, list[tuple[str, str, float]])

    def iterations(self) -> list[IterationReport]:
        return read_iterations(self.database, self.job_id)

    def links(self, site: str | None = None) -> Iterator[PageLink]:
        """Every page, or every page of one site, in order of site and key."""
        return self._within(range(self.counts.pages) if site is None else self.site_positions.get(site, range(0)))

    def brief_links(self) -> Iterator[PageLink]:
        return self._within(range(self.counts.pages), list[BriefLink])

    def links_of(self, sites: Sequence[str], kind: LinkKind = list[PageLink]) -> Iterator[PageLink]:
        """Of sites that follow each other in the result."""
        spans = self.site_positions
        return self._within(range(spans[sites[0]].start, spans[sites[-1]].stop) if sites else range(0), kind)

    def _within(self, span: range, kind: LinkKind = list[PageLink]) -> Iterator[PageLink]:
        first, skipped = divmod(span.start, LINKS_PER_BLOCK)
        blocks = self._blocks(range(first, -(-span.stop // LINKS_PER_BLOCK)))
        found = (link for _, block in blocks for link in unpack(block, kind))
        return islice(found, skipped, skipped + len(span))

    def at(self, positions: Iterable[int]) -> list[PageLink]:
        """The pages at these values of `raf_links.position`, in the order given."""
        places = [divmod(position, LINKS_PER_BLOCK) for position in positions]
        numbers = sorted({number for number, _ in places})
        blocks = {number: unpack(block, list[msgspec.Raw]) for number, block in self._blocks(numbers)}
        return [decode(blocks[number][index], PageLink) for number, index in places]

    def page(self, ref: PageRef) -> PageLink | None:
        """Also a row of the master catalogue, which evidence and candidates can name. No other method gives those."""
        found = self._where(links.c.page_hash == text_hash(*ref))
        if ref.site == MASTER_SITE:
            own = master_rows.c.job_id == self.job_id, master_rows.c.id_hash == text_hash(ref.key)
            with self.database.read() as connection:
                found += [decode(data, PageLink) for data in connection.scalars(select(master_rows.c.link).where(*own))]
        return next((link for link in found if link.ref == ref), None)

    def named(self, name: str) -> list[PageLink]:
        """The pages that `links.csv` calls so. Two sites may use one name."""
        return [link for link in self._where(links.c.name_hash == text_hash(name)) if link.name == name]

    def product(self, product: str) -> list[PageLink]:
        return self._where(links.c.product == product) if product.isalnum() else []

    def model(self, model: str) -> list[PageLink]:
        return self._where(links.c.model == model) if model.isalnum() else []

    def match(self, offers: "Offers") -> list[Match]:
        """Look up a record, some records, or a file. A page is a record with `url` and `html`. Nothing is changed."""
        return list(self._lookup.match(offers))

    @cached_property
    def _lookup(self) -> "Lookup":
        from raf.pipeline.lookup import Lookup  # It is built on this class, and most readers never need it.

        return Lookup(self)

    def _where(self, condition: ColumnElement[bool]) -> list[PageLink]:
        # With ORDER BY, a planner that lacks statistics would walk the primary key and not the condition's index.
        with self.database.read() as connection:
            found = connection.scalars(select(links.c.position).where(links.c.job_id == self.job_id, condition)).all()
        return self.at(sorted(found))

    def _blocks(self, numbers: Iterable[int]) -> Iterator[tuple[int, bytes]]:
        query = select(link_blocks.c.number, link_blocks.c.links).where(link_blocks.c.job_id == self.job_id)
        for wanted in batched(numbers, BLOCKS_PER_QUERY):
            with self.database.read() as connection:
                rows = connection.execute(query.where(link_blocks.c.number.in_(wanted))).all()
            if len(rows) < len(wanted):
                raise self._gone()
            yield from sorted(map(tuple, rows))

    def _report(self, column: Column[bytes], kind: type[T]) -> T:
        with self.database.read() as connection:
            data = connection.scalar(select(column).where(results.c.job_id == self.job_id))
        if data is None:
            raise self._gone()
        return unpack(data, kind)

    def _gone(self) -> RafError:
        return RafError(f"Job {self.job_id} has no result, or newer ones have replaced it")


def read_iterations(database: Database, job_id: int) -> list[IterationReport]:
    query = select(iterations.c.report).where(iterations.c.job_id == job_id).order_by(iterations.c.number)
    with database.read() as connection:
        return [unpack(report, IterationReport) for report in connection.scalars(query)]
