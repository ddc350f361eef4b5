"""Reading the pages that a job sees: the newest capture of each."""

from collections.abc import Collection, Iterator
from operator import attrgetter
from typing import TypeVar

import msgspec
from msgspec import Struct
from sqlalchemy import Column, select

from raf.page.model import Page
from raf.page.summary import Summary
from raf.store.columns import decode, fingerprint, text_hash, unpack
from raf.store.database import Database
from raf.store.tables import chunks, current_pages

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
        found = []
        for _, positions, data in self._site_column(site, chunks.c.summaries):
            found += _chosen(data, positions, Summary)
        return sorted(found, key=attrgetter("key"))

    def all_summaries(self) -> Iterator[Summary]:
        """In order of site and key, with one site in memory at a time."""
        for site in self.sites():
            yield from self.summaries(site)

    def chunks(self, site: str) -> list[Chunk]:
        return [
            Chunk(site, number, positions, _chosen(data, positions, str))
            for number, positions, data in self._site_column(site, chunks.c.page_keys)
        ]

    def read(self, chunk: Chunk, keys: Collection[str] | None = None) -> list[Page]:
        """The chunk's pages, or only those with the given keys. The others are not decoded."""
        positions = [at for at, key in zip(chunk.positions, chunk.keys, strict=True) if keys is None or key in keys]
        if not positions:
            return []
        with self._database.read() as connection:
            data = connection.execute(select(chunks.c.pages).where(chunks.c.id == chunk.number)).scalar_one()
        return _chosen(data, positions, Page)

    def find(self, site: str, keys: Collection[str]) -> list[Page]:
        """The site's pages with these keys, in order of key."""
        wanted = set(keys)
        return sorted((page for chunk in self.chunks(site) for page in self.read(chunk, wanted)), key=attrgetter("key"))

    def _site_column(self, site: str, column: Column[bytes]) -> list[tuple[int, list[int], bytes]]:
        query = (
            select(chunks.c.id, current_pages.c.positions, column)
            .join_from(current_pages, chunks, chunks.c.id == current_pages.c.chunk_id)
            .where(current_pages.c.job_id == self._job_id, current_pages.c.site_hash == text_hash(site))
            .where(chunks.c.site == site)
            .order_by(current_pages.c.chunk_id)
        )
        with self._database.read() as connection:
            return [(number, list(positions), data) for number, positions, data in connection.execute(query)]


def _chosen(data: bytes, positions: list[int], kind: type[T]) -> list[T]:
    encoded = unpack(data, list[msgspec.Raw])
    return [decode(encoded[position], kind) for position in positions]
