"""The user's own catalogue: their prices beside the shops', and what has no counterpart on either side."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

from fastapi import APIRouter, Response

from raf.catalog.history.offers import OfferHistory
from raf.catalog.master import MasterReport, Standing
from raf.crawl.captures import short
from raf.page.model import MASTER_SITE, PageRef
from raf.resolve.result import Candidate, PageLink
from raf.store.histories import page_histories
from raf.store.master import count_standings, find_products, master_product, read_report, unmatched_pages
from raf.web.explorer.visit import Pager, Start, Visit, not_found

ROWS_PER_VIEW = 25
MOST_WORDS = 10

router = APIRouter(prefix="/master")


class Unmatched(NamedTuple):
    link: PageLink
    history: OfferHistory | None
    nearest: list[tuple[Candidate, PageLink]]
    """Rows of the master, the likeliest first."""


@router.get("")
def price_list(visit: Visit, show: Literal["sold", Standing] = "sold", words: str = "", start: Start = 0) -> Response:
    report, wanted = _report(visit), words.split()[:MOST_WORDS]
    standings = [own for own in get_args(Standing) if own == show or (show == "sold" and own != "alone")]
    counts = dict.fromkeys(get_args(Standing), 0) | count_standings(visit.result, wanted)
    counts["sold"] = sum(counts.values()) - counts["alone"]
    pager = Pager(start, ROWS_PER_VIEW, counts[show])
    rows = find_products(visit.result, standings, wanted, pager.window)
    return visit.render("master", report=report, show=show, words=words, counts=counts, rows=rows, pager=pager)


@router.get("/product")
def own_product(visit: Visit, id: str) -> Response:
    if (link := visit.result.page(PageRef(MASTER_SITE, short(id)))) is None:
        raise not_found(f"The master of the last result has no product {id}.")
    near = _with_links(visit, [candidate for candidate in link.candidates if not candidate.is_linked])
    return visit.render("master_product", link=link, row=master_product(visit.result, link), near=near)


@router.get("/unmatched")
def unmatched_offers(visit: Visit, site: str = "", start: Start = 0) -> Response:
    report = _report(visit)
    total, links = unmatched_pages(visit.result, site, slice(start, start + ROWS_PER_VIEW))
    offers = [
        Unmatched(
            link,
            next(iter(page_histories(visit.result, link.ref)), None),
            _with_links(visit, [candidate for candidate in link.candidates if candidate.ref.site == MASTER_SITE][:1]),
        )
        for link in links
    ]
    return visit.render(
        "master_unmatched", report=report, site=site, offers=offers, pager=Pager(start, ROWS_PER_VIEW, total)
    )


@router.get("/duplicates")
def duplicates(visit: Visit, start: Start = 0) -> Response:
    report = _report(visit)
    return visit.render("master_duplicates", report=report, pager=Pager(start, ROWS_PER_VIEW, len(report.duplicates)))


def _report(visit: Visit) -> MasterReport:
    if (report := read_report(visit.result)) is None:
        raise not_found(
            "The last job had no master. Give your own products to `raf link --master`, or to the DAG's form."
        )
    return report


def _with_links(visit: Visit, candidates: Sequence[Candidate]) -> list[tuple[Candidate, PageLink]]:
    return [(candidate, link) for candidate in candidates if (link := visit.result.page(candidate.ref))]
