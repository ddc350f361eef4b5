"""The explorer's index of a result, and its other look-ups."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import select

from raf.catalog.overview import Overview
from raf.catalog.search import TermBlock
from raf.store.bulk import upsert
from raf.store.catalog_tables import index_terms, indexes
from raf.store.collection import Collection
from raf.store.columns import pack, unpack
from raf.store.result import Result
from raf.store.tables import id_history, jobs, links
from raf.work import batched

BLOCKS_PER_TRANSACTION = 500


class Sibling(NamedTuple):
    product: str
    title: str
    pages: int
    sites: int


def save_terms(result: Result, segment: int, blocks: Iterable[tuple[str, TermBlock]]) -> None:
    """One result always gives the same index, so the rows of an interrupted or a concurrent build can stay."""
    rows = (
        {"job_id": result.job_id, "initials": key, "segment": segment, "terms": pack(block)} for key, block in blocks
    )
    for batch in batched(rows, BLOCKS_PER_TRANSACTION):
        with result.database.write() as connection:
            connection.execute(upsert(result.database, index_terms).on_conflict_do_nothing(), batch)


def read_terms(result: Result, initials: Iterable[str]) -> defaultdict[str, list[TermBlock]]:
    own, blocks = index_terms.c, defaultdict(list)
    query = select(own.initials, own.segment, own.terms).where(own.job_id == result.job_id, own.initials.in_(initials))
    with result.database.read() as connection:
        for key, _, block in sorted(map(tuple, connection.execute(query))):
            blocks[key].append(unpack(block, TermBlock))
    return blocks


def save_overview(result: Result, overview: Overview) -> None:
    row = upsert(result.database, indexes).values(job_id=result.job_id, overview=pack(overview))
    with result.database.write() as connection:
        connection.execute(row.on_conflict_do_nothing())


def read_overview(result: Result) -> Overview | None:
    with result.database.read() as connection:
        data = connection.scalar(select(indexes.c.overview).where(indexes.c.job_id == result.job_id))
    return None if data is None else unpack(data, Overview)


def product_members(result: Result, product: str) -> list[tuple[int, str]]:
    """The position and site of each page, in order."""
    query = select(links.c.position, links.c.site).where(links.c.job_id == result.job_id, links.c.product == product)
    with result.database.read() as connection:
        return sorted((position, site) for position, site in connection.execute(query).all())


def read_siblings(result: Result, model: str, product: str) -> list[Sibling]:
    """The model's other products, the most widely sold first."""
    own = links.c
    query = select(own.product, own.title, own.site).where(own.job_id == result.job_id, own.model == model)
    with result.database.read() as connection:
        pages = defaultdict(list)
        for key, title, site in connection.execute(query.where(own.product != product)).all():
            pages[key].append((title, site))
    found = (Sibling(key, max(rows)[0], len(rows), len({site for _, site in rows})) for key, rows in pages.items())
    return sorted(found, key=lambda sibling: (-sibling.sites, -sibling.pages, sibling.product))


def successor(collection: Collection, product: str) -> str | None:
    """The id that a product was last merged into."""
    own = id_history.c
    query = select(own.new_id).join(jobs).where(jobs.c.collection_id == collection.id, jobs.c.state == "finished")
    query = query.where(own.old_id == product, own.new_id != product).order_by(jobs.c.ended.desc(), own.new_id)
    with collection.database.read() as connection:
        merged_into: str | None = connection.scalar(query.limit(1))
    return merged_into
