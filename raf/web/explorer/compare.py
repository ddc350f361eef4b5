"""Any two pages or products side by side, with what counted for and against their being one."""

from functools import cache
from typing import NamedTuple

from fastapi import APIRouter, Response

from raf.errors import RafError
from raf.pipeline.compare import closest_pair
from raf.resolve.explanation import Explainer, Outcome
from raf.resolve.reasons import Account
from raf.resolve.result import PageLink
from raf.review.kept import identifier_behind
from raf.review.side_by_side import SideBySide, side_by_side
from raf.store.catalog_index import product_members
from raf.web.explorer.visit import Visit
from raf.web.explorer.waterfall import Waterfall, draw_waterfall

router = APIRouter()


class PairView(NamedTuple):
    sides: SideBySide
    account: Account | None
    waterfall: Waterfall | None
    product_pages: int
    """The size of their product, or 0 if they are not in one."""
    identifier: str
    """The one that links them, if any."""


@router.get("/compare")
def compare_page(visit: Visit, page: str = "", other: str = "") -> Response:
    typed = {"page": page, "other": other}
    if not (page.strip() and other.strip()):
        return visit.render("compare", typed=_readable(visit, typed), pair=None, problem="")
    try:
        first, second = closest_pair(visit.pages_meant(page), visit.pages_meant(other))
        if first.ref == second.ref:
            raise RafError("That is one page twice. Name two.")
    except RafError as error:
        return visit.render("compare", 400, typed=_readable(visit, typed), pair=None, problem=str(error))
    pair = view_pair(visit, first, second)
    return visit.render("compare", typed=_readable(visit, typed), pair=pair, outcome=_outcome(visit, pair), problem="")


def offers_side_by_side(visit: Visit, page: PageLink, other: PageLink) -> SideBySide:
    comparer = visit.worked_out.comparer
    return side_by_side((page, other), (comparer.offer_of(page), comparer.offer_of(other)))


def view_pair(visit: Visit, page: PageLink, other: PageLink) -> PairView:
    account = visit.worked_out.comparer.compare(page, other)
    is_linked = bool(page.product) and page.product == other.product
    ends = ((page, other), (other, page)) if is_linked else ()
    shared = (identifier_behind(one, e) for one, two in ends for e in one.evidence if e.joins and e.other == two.ref)
    return PairView(
        offers_side_by_side(visit, page, other),
        account,
        draw_waterfall(account) if account else None,
        len(product_members(visit.result, page.product)) if is_linked else 0,
        max(shared, default=""),
    )


def _outcome(visit: Visit, pair: PairView) -> Outcome:
    return Explainer((), (), cache(visit.result.model), visit.result.page).outcome(*pair.sides.links, pair.account)


def _readable(visit: Visit, typed: dict[str, str]) -> dict[str, str]:
    """A page that a link named by its token is shown by its name."""
    return {field: link.name if (link := visit.page_of_token(text)) else text for field, text in typed.items()}
