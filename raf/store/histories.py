"""The history of each offer as a job found it. It is kept as long as the job's result is."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import attrgetter

from sqlalchemy import delete, select

from raf.catalog.history.offers import OfferHistory
from raf.page.model import PageRef
from raf.store.bulk import insert_rows, site_groups
from raf.store.columns import pack, text_hash, unpack
from raf.store.jobs import JobRecord
from raf.store.result import Result
from raf.store.tables import offer_histories
from raf.work import batched

PAGES_PER_BLOCK = 128
"""Enough for dates and terms to compress well, and few enough that a product's page loads quickly."""

_column = offer_histories.c


def save_histories(job: JobRecord, by_site: Iterable[tuple[str, Iterable[OfferHistory]]]) -> None:
    """Of one of the `site_groups`. Each site's are in order of key."""
    hashes, rows = [], []
    for site, histories in by_site:
        hashes.append(text_hash(site))
        pages = (list(of_page) for _, of_page in groupby(histories, attrgetter("key")))
        for block in batched(pages, PAGES_PER_BLOCK):
            rows.append((job.id, hashes[-1], block[0][0].key.encode(), pack(list(chain.from_iterable(block)))))
    with job.write() as connection:
        connection.execute(delete(offer_histories).where(_column.job_id == job.id, _column.site_hash.in_(hashes)))
        insert_rows(connection, offer_histories, rows, or_ignore=True)


def histories_by_site(
    result: Result, among: Iterable[str] | None = None
) -> Iterator[tuple[str, Iterator[OfferHistory]]]:
    """Each site in order, with its histories by key and variant. A result of release 0.1.0 has none."""
    query = select(_column.site_hash, _column.histories).where(_column.job_id == result.job_id)
    query = query.order_by(_column.site_hash, _column.first_key)
    spans = result.site_positions
    for sites in site_groups({site: len(spans[site]) for site in (spans if among is None else among)}):
        blocks: dict[int, list[bytes]] = {text_hash(site): [] for site in sites}
        with result.database.read() as connection:
            for site_hash, block in connection.execute(query.where(_column.site_hash.in_(list(blocks)))):
                blocks[site_hash].append(block)
        for site in sites:
            yield site, (past for block in blocks[text_hash(site)] for past in unpack(block, list[OfferHistory]))


def page_histories(result: Result, ref: PageRef) -> list[OfferHistory]:
    """Of the page's main offer, and then of its variants."""
    query = select(_column.histories).where(_column.job_id == result.job_id, _column.site_hash == text_hash(ref.site))
    query = query.where(_column.first_key <= ref.key.encode()).order_by(_column.first_key.desc()).limit(1)
    with result.database.read() as connection:
        block = connection.scalar(query)
    return [history for history in unpack(block, list[OfferHistory]) if history.key == ref.key] if block else []


def gone_pages(result: Result, sites: Iterable[str]) -> set[PageRef]:
    """The pages whose main offer is gone."""
    histories = ((site, history) for site, of_site in histories_by_site(result, sites) for history in of_site)
    return {PageRef(site, history.key) for site, history in histories if history.is_gone and not history.variant}
