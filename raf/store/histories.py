"""The history of each offer as a job found it. It is kept as long as the job's result is."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import attrgetter

from sqlalchemy import delete, select

from raf.catalog.history.offers import OfferHistory
from raf.page.model import PageRef
from raf.store.bulk import batched, insert_rows
from raf.store.columns import pack, text_hash, unpack
from raf.store.jobs import JobRecord
from raf.store.result import Result
from raf.store.tables import offer_histories

PAGES_PER_BLOCK = 128
"""Enough for dates and terms to compress well, and few enough that a product's page loads quickly."""

_column = offer_histories.c


def save_histories(job: JobRecord, site: str, histories: Iterable[OfferHistory]) -> None:
    """In order of key."""
    pages = (list(of_page) for _, of_page in groupby(histories, attrgetter("key")))
    rows = [
        (job.id, text_hash(site), block[0][0].key.encode(), pack(list(chain.from_iterable(block))))
        for block in batched(pages, PAGES_PER_BLOCK)
    ]
    with job.write() as connection:
        connection.execute(
            delete(offer_histories).where(_column.job_id == job.id, _column.site_hash == text_hash(site))
        )
        insert_rows(connection, offer_histories, rows, or_ignore=True)


def site_histories(result: Result, site: str) -> Iterator[OfferHistory]:
    """In order of key and variant. A result of release 0.1.0 has none."""
    query = select(_column.histories).where(_column.job_id == result.job_id, _column.site_hash == text_hash(site))
    with result.database.read() as connection:
        blocks = connection.scalars(query.order_by(_column.first_key)).all()
    return (history for block in blocks for history in unpack(block, list[OfferHistory]))


def page_histories(result: Result, ref: PageRef) -> list[OfferHistory]:
    """Of the page's main offer, and then of its variants."""
    query = select(_column.histories).where(_column.job_id == result.job_id, _column.site_hash == text_hash(ref.site))
    query = query.where(_column.first_key <= ref.key.encode()).order_by(_column.first_key.desc()).limit(1)
    with result.database.read() as connection:
        block = connection.scalar(query)
    return [history for history in unpack(block, list[OfferHistory]) if history.key == ref.key] if block else []


def gone_pages(result: Result) -> set[PageRef]:
    """The pages whose main offer is gone."""
    histories = ((site, history) for site in result.site_positions for history in site_histories(result, site))
    return {PageRef(site, history.key) for site, history in histories if history.is_gone and not history.variant}
