"""Reading the pages that a job sees: the newest capture of each."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from operator import attrgetter
from typing import TypeVar

import msgspec
from msgspec import Struct
from sqlalchemy import Column, select

from raf.page.model import Page
from raf.page.summary import Summary
from raf.store.bulk import ROWS_PER_STATEMENT, site_groups
from raf.store.columns import decode, fingerprint, text_hash, unpack
from raf.store.database import Database
from raf.store.tables import chunks, current_pages
from raf.work import batched

T = TypeVar("T")


class Chunk(Struct, frozen=True):
    """Some current pages of one site, which are stored together."""

    site: str
    number: int
    positions: list[int]
    keys: list[str]

    @property
    def id(self) -> str:
        """The same in every job of the collection for as long as the chunk's current pages are."""
        return f"{self.number}-{fingerprint(str(self.positions), size=8).hex()}"


class StoredPages:
    """How pages fall into chunks depends on the order of ingest, so no result may depend on it."""

    def __init__(self, database: Database, job_id: int) -> None:
        self._database, self._job_id = database, job_id
        self._preloaded: dict[int, bytes] = {}

    def sites(self) -> dict[str, int]:
        """The number of pages of each site, in order of site."""
        query = select(chunks.c.site, current_pages.c.positions).join(chunks, chunks.c.id == current_pages.c.chunk_id)
        sizes: dict[str, int] = {}
        with self._database.read() as connection:
            for site, positions in connection.execute(query.where(current_pages.c.job_id == self._job_id)):
                sizes[site] = sizes.get(site, 0) + len(positions)
        return dict(sorted(sizes.items()))

    def summaries(self, site: str) -> list[Summary]:
        """In order of key."""
        return self.summaries_of([site])[site]

    def summaries_of(self, sites: Sequence[str]) -> dict[str, list[Summary]]:
        """For one of the `site_groups`, in a single query."""
        found: dict[str, list[Summary]] = {site: [] for site in sites}
        for site, _, positions, data in self._column(sites, chunks.c.summaries):
            found[site] += _chosen(data, positions, Summary)
        return {site: sorted(summaries, key=attrgetter("key")) for site, summaries in found.items()}

    def summaries_by_site(self, sizes: Mapping[str, int]) -> Iterator[list[Summary]]:
        """For these `sites`, in order of key, with one group of them in memory at a time."""
        for sites in site_groups(sizes):
            yield from self.summaries_of(sites).values()

    def all_summaries(self) -> Iterator[Summary]:
        return chain.from_iterable(self.summaries_by_site(self.sites()))

    def find_summaries(self, among: Iterable[Chunk], keys: Collection[str]) -> list[Summary]:
        """Those with these keys, in order of key."""
        found: list[Summary] = []
        with self._database.read() as connection:
            for chunk in among:
                if positions := [at for at, key in zip(chunk.positions, chunk.keys, strict=True) if key in keys]:
                    data = connection.execute(select(chunks.c.summaries).where(chunks.c.id == chunk.number))
                    found += _chosen(data.scalar_one(), positions, Summary)
        return sorted(found, key=attrgetter("key"))

    def chunks(self, site: str) -> list[Chunk]:
        return self.chunks_of([site])[site]

    def chunks_of(self, sites: Sequence[str]) -> dict[str, list[Chunk]]:
        """For one of the `site_groups`, in a single query."""
        found: dict[str, list[Chunk]] = {site: [] for site in sites}
        for site, number, positions, data in self._column(sites, chunks.c.page_keys):
            found[site].append(Chunk(site, number, positions, _chosen(data, positions, str)))
        return found

    def preloaded(self, wanted: Iterable[Chunk]) -> "StoredPages":
        """The same pages, of which these chunks are fetched now and then `read` from memory."""
        pages = StoredPages(self._database, self._job_id)
        with self._database.read() as connection:
            for numbers in batched((chunk.number for chunk in wanted), ROWS_PER_STATEMENT):
                rows = connection.execute(select(chunks.c.id, chunks.c.pages).where(chunks.c.id.in_(numbers)))
                pages._preloaded.update({row.id: row.pages for row in rows})
        return pages

    def read(self, chunk: Chunk, keys: Collection[str] | None = None) -> list[Page]:
        """The chunk's pages, or only those with the given keys. The others are not decoded."""
        positions = [at for at, key in zip(chunk.positions, chunk.keys, strict=True) if keys is None or key in keys]
        if not positions:
            return []
        if (data := self._preloaded.get(chunk.number)) is None:
            with self._database.read() as connection:
                data = connection.execute(select(chunks.c.pages).where(chunks.c.id == chunk.number)).scalar_one()
        return _chosen(data, positions, Page)

    def find(self, site: str, keys: Collection[str]) -> list[Page]:
        """The site's pages with these keys, in order of key."""
        wanted = set(keys)
        return sorted((page for chunk in self.chunks(site) for page in self.read(chunk, wanted)), key=attrgetter("key"))

    def _column(self, sites: Sequence[str], column: Column[bytes]) -> list[tuple[str, int, list[int], bytes]]:
        """For each current chunk of the sites: its site, its number, its current positions and the column."""
        hashes = [text_hash(site) for site in sites]
        query = (
            select(chunks.c.site, chunks.c.id, current_pages.c.positions, column)
            .join_from(current_pages, chunks, chunks.c.id == current_pages.c.chunk_id)
            .where(current_pages.c.job_id == self._job_id, current_pages.c.site_hash.in_(hashes))
            .where(chunks.c.site.in_(sites))
            .order_by(current_pages.c.site_hash, current_pages.c.chunk_id)
        )
        with self._database.read() as connection:
            return [
                (site, number, list(positions), data) for site, number, positions, data in connection.execute(query)
            ]


def _chosen(data: bytes, positions: list[int], kind: type[T]) -> list[T]:
    encoded = unpack(data, list[msgspec.Raw])
    return [decode(encoded[position], kind) for position in positions]
