"""Saving and reading how a job matched the master catalogue."""

from collections.abc import Iterable, Iterator, Sequence

import msgspec
from sqlalchemy import ColumnElement, exists, func, insert, select

from raf.catalog.master import MasterProduct, MasterReport, Standing
from raf.resolve.result import PageLink
from raf.store.bulk import ROWS_PER_STATEMENT, insert_rows
from raf.store.columns import decode, pack, text_hash, unpack
from raf.store.jobs import JobRecord
from raf.store.master_tables import master_rows, masters
from raf.store.result import Result
from raf.store.tables import links
from raf.work import batched

_row = master_rows.c


def save_master(job: JobRecord, report: MasterReport, rows: Iterable[tuple[PageLink, MasterProduct]]) -> None:
    """In order of id, and after the job's result, whose saving drops any earlier attempt at this."""
    with job.write() as connection:
        connection.execute(insert(masters).values(job_id=job.id, report=pack(report)))
        insert_rows(connection, master_rows, ((job.id, at, *_columns(*row)) for at, row in enumerate(rows)))
    job.collection.database.analyse(master_rows)


def read_report(result: Result) -> MasterReport | None:
    """None if the job had no master."""
    with result.database.read() as connection:
        data = connection.scalar(select(masters.c.report).where(masters.c.job_id == result.job_id))
    return unpack(data, MasterReport) if data else None


def has_master(result: Result) -> bool:
    with result.database.read() as connection:
        return bool(connection.scalar(select(exists().where(masters.c.job_id == result.job_id))))


def master_products(result: Result) -> Iterator[MasterProduct]:
    """All of them, in order of id."""
    start = 0
    while found := _products(result, _row.position.between(start, start + ROWS_PER_STATEMENT - 1)):
        yield from found
        start += ROWS_PER_STATEMENT


def master_product(result: Result, link: PageLink) -> MasterProduct:
    """Of a row's link."""
    return next(row for row in _products(result, _row.id_hash == text_hash(link.ref.key)) if row.id == link.name)


def master_of(result: Result, product: str) -> MasterProduct | None:
    return next(iter(_products(result, _row.product == product)), None) if product else None


def master_ids(result: Result, products: Iterable[str]) -> dict[str, str]:
    """By product, for those that have a row."""
    found: dict[str, str] = {}
    for some in batched(products, ROWS_PER_STATEMENT):
        query = select(_row.product, _row.id).where(_row.job_id == result.job_id, _row.product.in_(some))
        with result.database.read() as connection:
            found.update(connection.execute(query).all())
    return found


def master_links(result: Result, positions: Iterable[int]) -> dict[int, PageLink]:
    """By their place in the order of ids."""
    found: dict[int, PageLink] = {}
    for some in batched(positions, ROWS_PER_STATEMENT):
        query = select(_row.position, _row.link).where(_row.job_id == result.job_id, _row.position.in_(some))
        with result.database.read() as connection:
            found |= {position: decode(data, PageLink) for position, data in connection.execute(query)}
    return found


def count_standings(result: Result, words: Sequence[str]) -> dict[str, int]:
    query = select(_row.standing, func.count()).where(_row.job_id == result.job_id, *_having(_row.words, words))
    with result.database.read() as connection:
        return dict(connection.execute(query.group_by(_row.standing)).all())


def find_products(
    result: Result, standings: Sequence[Standing], words: Sequence[str], window: slice
) -> list[MasterProduct]:
    """The most undercut first."""
    query = select(_row.position).where(_row.job_id == result.job_id, _row.standing.in_(standings))
    query = query.where(*_having(_row.words, words)).order_by(_row.gap.nulls_last(), _row.position)
    with result.database.read() as connection:
        positions = connection.scalars(query.slice(window.start, window.stop)).all()
    by_position = dict(zip(sorted(positions), _products(result, _row.position.in_(positions)), strict=True))
    return [by_position[position] for position in positions]


def unmatched_pages(result: Result, site: str, window: slice) -> tuple[int, list[PageLink]]:
    """How many product pages of a site, or of all, match no row, and those in the window."""
    is_matched = exists().where(_row.job_id == result.job_id, _row.product == links.c.product)
    wanted = [links.c.job_id == result.job_id, links.c.product != "", ~is_matched]
    if site:
        span = result.site_positions.get(site, range(0))
        wanted.append(links.c.position.between(span.start, span.stop - 1))
    query = select(links.c.position).where(*wanted).order_by(links.c.position).slice(window.start, window.stop)
    with result.database.read() as connection:
        total = connection.execute(select(func.count()).select_from(links).where(*wanted)).scalar_one()
        positions = connection.scalars(query).all()
    return total, result.at(positions)


def _products(result: Result, condition: ColumnElement[bool]) -> list[MasterProduct]:
    query = select(_row.position, _row.record).where(_row.job_id == result.job_id, condition)
    with result.database.read() as connection:
        return [decode(data, MasterProduct) for _, data in sorted(connection.execute(query))]


def _having(column: ColumnElement[str], words: Sequence[str]) -> list[ColumnElement[bool]]:
    return [column.contains(word.casefold(), autoescape=True) for word in words]


def _columns(link: PageLink, row: MasterProduct) -> tuple[object, ...]:
    gap = row.gap(row.rivals[0]) if row.rivals else None
    words = " ".join([row.id, row.title, *(found.value for found in link.identifiers)]).casefold()
    encoded = map(msgspec.msgpack.encode, (link, row))
    return text_hash(link.ref.key), row.id, row.product, row.standing, gap, words, *encoded
