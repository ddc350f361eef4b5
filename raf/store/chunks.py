"""Chunks: the parsed pages of one site that are compressed together."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import Generic, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, insert, select, update

from raf.page.identity import Identity
from raf.page.model import Page
from raf.page.summary import Summary
from raf.store.bulk import ROWS_PER_STATEMENT
from raf.store.columns import decode, pack, unpack
from raf.store.database import Database
from raf.store.jobs import JobRecord
from raf.store.tables import chunks, contents
from raf.work import batched

K = TypeVar("K")

CHUNK_PAGES = 256
"""A position in a chunk is stored as one byte."""

CHUNK_BYTES = 4 << 20
"""Before compression. A site's template repeats often enough in this, and one page is still quick to get at."""

_TOKEN_NAME = re.compile(r"csrf|token|nonce|request|trace|session|baggage", re.IGNORECASE)

ChunkPosition = tuple[int, int]
"""A chunk, and a position in it."""


class Parsed(NamedTuple):
    site: str
    key: str
    summary: bytes
    page: bytes
    identity: bytes
    lasting: bytes | None
    """A digest of an HTML page without the tokens that a server makes anew for each request."""

    @staticmethod
    def of(page: Page, summary: Summary, identity: Identity) -> "Parsed":
        encode = msgspec.msgpack.encode
        lasting = None
        if not page.is_record:
            metas = tuple(meta for meta in page.metas if not _TOKEN_NAME.search(meta.name))
            lasting = blake2b(encode(replace(page, metas=metas)), digest_size=16).digest()
        return Parsed(page.site, page.key, encode(summary), encode(page), encode(identity), lasting)


class NewChunks(Generic[K]):
    """Compresses pages at once, and inserts them later: in SQLite the other workers wait while one writes."""

    def __init__(self, collection_id: int, pages: Mapping[K, Parsed]) -> None:
        self._groups = list(_chunked(pages))
        self._rows = [_chunk_row(collection_id, [pages[name] for name in group]) for group in self._groups]

    def insert(self, connection: Connection) -> dict[K, ChunkPosition]:
        statement = insert(chunks).returning(chunks.c.id, sort_by_parameter_order=True)
        ids = connection.scalars(statement, self._rows).all() if self._rows else ()
        return {name: (id_, at) for group, id_ in zip(self._groups, ids, strict=True) for at, name in enumerate(group)}


def read_chunk(database: Database, chunk_id: int) -> list[tuple[Page, Summary]]:
    """All its pages, current or not."""
    with database.read() as connection:
        row = connection.execute(select(chunks.c.pages, chunks.c.summaries).where(chunks.c.id == chunk_id)).one()
    return list(zip(unpack(row.pages, list[Page]), unpack(row.summaries, list[Summary]), strict=True))


def read_contents(database: Database, ids: Sequence[int]) -> Iterator[tuple[int, Page]]:
    """The pages that these contents are, in any order."""
    places = defaultdict(list)
    with database.read() as connection:
        for some in batched(ids, ROWS_PER_STATEMENT):
            query = select(*contents.c["id", "chunk_id", "position"]).where(contents.c.id.in_(some))
            for id_, chunk_id, position in connection.execute(query):
                places[chunk_id].append((id_, position))
    for chunk_id, found in places.items():
        with database.read() as connection:
            data = connection.execute(select(chunks.c.pages).where(chunks.c.id == chunk_id)).scalar_one()
        encoded = unpack(data, list[msgspec.Raw])
        yield from ((id_, decode(encoded[position], Page)) for id_, position in found)


def unidentified_chunks(job: JobRecord) -> list[int]:
    query = select(chunks.c.id).where(chunks.c.collection_id == job.collection.id, chunks.c.identities.is_(None))
    with job.collection.database.read() as connection:
        return list(connection.scalars(query))


def save_identities(job: JobRecord, chunk_id: int, identities: Sequence[Identity]) -> None:
    statement = update(chunks).where(chunks.c.id == chunk_id).values(identities=pack(identities))
    with job.write() as connection:
        connection.execute(statement)


def _chunk_row(collection_id: int, pages: Sequence[Parsed]) -> dict[str, object]:
    return {
        "collection_id": collection_id,
        "site": pages[0].site,
        "page_count": len(pages),
        "page_bytes": sum(len(page.page) for page in pages),
        "page_keys": pack([page.key for page in pages]),
        "summaries": pack([msgspec.Raw(page.summary) for page in pages]),
        "pages": pack([msgspec.Raw(page.page) for page in pages]),
        "identities": pack([msgspec.Raw(page.identity) for page in pages]),
    }


def _chunked(pages: Mapping[K, Parsed]) -> Iterator[list[K]]:
    groups: defaultdict[str, list[K]] = defaultdict(list)
    sizes: Counter[str] = Counter()
    for name, page in pages.items():
        groups[page.site].append(name)
        sizes[page.site] += len(page.page)
        if len(groups[page.site]) == CHUNK_PAGES or sizes[page.site] > CHUNK_BYTES:
            yield groups.pop(page.site)
            del sizes[page.site]
    yield from groups.values()
