"""What reviewing needs to look up in a result, many pages at a time."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import select

from raf.page.model import PageRef
from raf.store.columns import text_hash
from raf.store.result import Result
from raf.store.tables import links
from raf.work import batched

PAGES_PER_QUERY = 500


class Moved(NamedTuple):
    """A page that has another product than in the result before."""

    position: int
    before: str
    after: str


def products_of(result: Result, refs: Iterable[PageRef]) -> dict[PageRef, str]:
    """Of those of the pages that the result has."""
    wanted, found = {text_hash(*ref): ref for ref in refs}, {}
    query = select(links.c.page_hash, links.c.product).where(links.c.job_id == result.job_id)
    with result.database.read() as connection:
        for hashes in batched(wanted, PAGES_PER_QUERY):
            rows = connection.execute(query.where(links.c.page_hash.in_(hashes)))
            found.update({wanted[page_hash]: product for page_hash, product in rows})
    return found


def moved_pages(result: Result, previous: Result) -> list[Moved]:
    old = links.alias()
    query = select(links.c.position, old.c.product, links.c.product).join(old, old.c.page_hash == links.c.page_hash)
    query = query.where(links.c.job_id == result.job_id, old.c.job_id == previous.job_id)
    with result.database.read() as connection:
        return sorted(Moved(*row) for row in connection.execute(query.where(old.c.product != links.c.product)))
