"""A product's page: its offers, their values side by side, the evidence for its links, and its siblings."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from raf.catalog.fusion import central_title, global_identifiers
from raf.catalog.record import Fact, ProductRecord, Statement
from raf.page.model import MASTER_SITE, PageRef
from raf.pipeline.review import decision_states
from raf.resolve.reasons import product_ground
from raf.resolve.result import PageLink
from raf.review.decisions import Decision, Entry
from raf.store.catalog import has_catalog, read_record
from raf.store.catalog_index import product_members, read_siblings, successor
from raf.store.review_results import products_of
from raf.web.explorer import price_chart
from raf.web.explorer.drawings import draw_evidence
from raf.web.explorer.offers import cheapest_in_stock, price_order, read_listing
from raf.web.explorer.visit import Pager, Start, Visit, not_found

PAGES_PER_VIEW = 20
SIBLINGS_SHOWN = 20
RELATED_SHOWN = 8
MOST_PRICED = 300
"""Each price is a look-up. Of a larger product only so many pages are sorted, and none is called the cheapest."""

router = APIRouter()


class Comparison(NamedTuple):
    fact: Fact
    cells: list[list[Statement]]
    """One for each page in view."""

    @property
    def is_disputed(self) -> bool:
        return len(self.fact.candidates) > 1


class NearProduct(NamedTuple):
    """The likeliest pair between a page in view and another product."""

    link: PageLink
    other: PageLink
    probability: float | None
    is_set_apart: bool
    """By a reviewer."""
    reason: str


@router.get("/products/{product}")
def product_page(visit: Visit, product: str, start: Start = 0) -> Response:
    members = product_members(visit.result, product) if product.isalnum() else []
    if not members:
        if product.isalnum() and (merged_into := successor(visit.collection, product)):
            return RedirectResponse(visit.url(f"products/{merged_into}"))
        raise not_found(f"The last result has no product {product}.")
    pager = Pager(start if start < len(members) else 0, PAGES_PER_VIEW, len(members))
    turns = _sites_in_turn([site for _, site in members])
    priced = [
        read_listing(visit.result, link) for link in visit.result.at(members[at][0] for at in turns[:MOST_PRICED])
    ]
    order = price_order(priced)
    offers = [*(turns[at] for at in order), *turns[MOST_PRICED:]][pager.window]
    links = visit.result.at(members[offer][0] for offer in offers)
    decisions = _decisions_about(links, visit.entries)
    record = read_record(visit.result, product, offers) if has_catalog(visit.result) else None
    siblings = read_siblings(visit.result, links[0].model, product)
    return visit.render(
        "product",
        product=product,
        title=record.title if record else central_title([link.title for link in links]),
        identifiers=record.identifiers if record else global_identifiers(links),
        record=record,
        links=links,
        listings=[read_listing(visit.result, link) for link in links],
        cheapest=cheapest_in_stock([priced[at] for at in order]) if 1 < len(members) <= MOST_PRICED else {},
        grounds=list(map(product_ground, links)),
        decisions=decisions,
        states=decision_states(visit.collection, decisions),
        comparisons=_compare(record) if record else [],
        price_charts=price_chart.price_charts(visit.result, links),
        price_frame=price_chart,
        drawing=draw_evidence(links),
        near_products=_near_products(visit, links),
        siblings=siblings[:SIBLINGS_SHOWN],
        sibling_count=len(siblings),
        site_count=len({site for _, site in members}),
        pager=pager,
    )


@router.get("/page")
def page_without_product(visit: Visit, site: str, key: str) -> Response:
    if (link := visit.result.page(PageRef(site, key))) is None:
        raise not_found("The last result does not have this page.")
    return (
        RedirectResponse(visit.page_url(link))
        if link.product or site == MASTER_SITE
        else visit.render("page", link=link)
    )


def _sites_in_turn(sites: Sequence[str]) -> list[int]:
    """Every site's first page before any site's second, so that a marketplace does not fill the view."""
    seen: Counter[str] = Counter()
    turns = []
    for site in sites:
        turns.append(seen[site])
        seen[site] += 1
    return sorted(range(len(sites)), key=turns.__getitem__)


def _compare(record: ProductRecord) -> list[Comparison]:
    """The facts that the most pages state come first."""
    cells: defaultdict[int, list[list[Statement]]] = defaultdict(lambda: [[] for _ in record.offers])
    for column, offer in enumerate(record.offers):
        for statement in offer.statements:
            cells[statement.fact][column].append(statement)
    order = sorted(cells, key=lambda fact: (-sum(map(bool, cells[fact])), fact))
    return [Comparison(record.facts[fact], cells[fact]) for fact in order]


def _near_products(visit: Visit, links: Sequence[PageLink]) -> list[NearProduct]:
    """The likeliest first."""
    pairs: dict[tuple[int, PageRef], float | None] = {}
    for row, link in enumerate(links):
        pairs |= {(row, one.other): None for one in link.evidence if not one.joins or one.level == "model"}
        pairs |= {(row, one.ref): one.probability for one in link.candidates if not one.is_linked}
    products = products_of(visit.result, (ref for _, ref in pairs))
    apart = {products.get(e.other) for link in links for e in link.evidence if e.kind == "decision" and not e.joins}
    nearest: dict[str, tuple[int, PageRef]] = {}
    for row, ref in sorted(pairs, key=lambda pair: -(pairs[pair] or 0)):
        if products.get(ref) not in (None, "", links[row].product):
            nearest.setdefault(products[ref], (row, ref))
    return [
        NearProduct(links[row], other, pairs[row, ref], other.product in apart, _why_apart(visit, links[row], other))
        for row, ref in list(nearest.values())[:RELATED_SHOWN]
        if (other := visit.result.page(ref))
    ]


def _why_apart(visit: Visit, link: PageLink, other: PageLink) -> str:
    account = visit.worked_out.comparer.compare(link, other)
    if account and account.scored.product.probability < 0.5 and (against := account.strongest(-1)):
        return f"Most against it: {against}"
    recorded = (evidence.value for evidence in link.evidence if not evidence.joins and evidence.other == other.ref)
    return next(recorded, "Too little speaks for one product")


def _decisions_about(links: Sequence[PageLink], entries: Sequence[Entry]) -> list[Entry]:
    refs, values = {link.ref for link in links}, {one.value for link in links for one in link.identifiers}

    def is_about(decision: Decision) -> bool:
        return decision.identifier in values or any(page.ref in refs for page in decision.pages())

    return [entry for entry in reversed(entries) if (entry.holds or entry.is_waiting) and is_about(entry.decision)]
