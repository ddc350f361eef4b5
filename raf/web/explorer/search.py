"""A collection's first page: search."""

import re

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from raf.pipeline.browse import pages_called, search
from raf.resolve.result import PageLink
from raf.store.catalog import read_summary
from raf.store.catalog_index import product_members
from raf.web.explorer.visit import Pager, Start, Visit

HITS_PER_VIEW = 25
PAGES_TRIED = 20
"""Of a product, in search of one with a title."""

_PRODUCT_ID = re.compile(r"p\d{1,12}")

router = APIRouter()


@router.get("/")
def search_page(visit: Visit, q: str = "", start: Start = 0) -> Response:
    query = q.strip()
    if not query.isalnum() and len(called := pages_called(visit.result, query)) == 1:
        return RedirectResponse(visit.page_url(called[0]))
    total, hits = search(visit.result, query, slice(start, start + HITS_PER_VIEW))
    return visit.render(
        "search",
        query=query,
        # A part number can look like a product's id, so the id is offered beside the hits.
        is_product_id=bool(_PRODUCT_ID.fullmatch(query) and product_members(visit.result, query)),
        hits=[
            (hit, _titled(visit, link))
            for hit, link in zip(hits, visit.result.at(h.position for h in hits), strict=True)
        ],
        pager=Pager(start, HITS_PER_VIEW, total),
        catalog=None if query else read_summary(visit.result),
    )


def _titled(visit: Visit, link: PageLink) -> PageLink:
    """The page that matched may be a bare table of specifications. Then another of its product stands for it."""
    if link.title or not link.product:
        return link
    others = visit.result.at(position for position, _ in product_members(visit.result, link.product)[:PAGES_TRIED])
    return next((other for other in others if other.title), link)
