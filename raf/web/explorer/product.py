"""A product's page: its offers, their values side by side, the evidence for its links, and its siblings."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from raf.catalog.fusion import central_title, global_identifiers
from raf.catalog.record import Fact, ProductRecord, Statement
from raf.page.model import MASTER_SITE, PageRef
from raf.resolve.result import Evidence, PageLink
from raf.review.decisions import Decision, Entry
from raf.store.catalog import has_catalog, read_record
from raf.store.catalog_index import product_members, read_siblings, successor
from raf.web.explorer import price_chart
from raf.web.explorer.drawings import draw_evidence
from raf.web.explorer.visit import Pager, Start, Visit, not_found

PAGES_PER_VIEW = 20
SIBLINGS_SHOWN = 20
RELATED_SHOWN = 12

router = APIRouter()


class Comparison(NamedTuple):
    fact: Fact
    cells: list[list[Statement]]
    """One for each page in view."""

    @property
    def is_disputed(self) -> bool:
        return len(self.fact.candidates) > 1


class Relation(NamedTuple):
    """Evidence between a page in view and a page of another product."""

    link: PageLink
    evidence: Evidence
    other: PageLink


@router.get("/products/{product}")
def product_page(visit: Visit, product: str, start: Start = 0) -> Response:
    members = product_members(visit.result, product) if product.isalnum() else []
    if not members:
        if product.isalnum() and (merged_into := successor(visit.collection, product)):
            return RedirectResponse(visit.url(f"products/{merged_into}"))
        raise not_found(f"The last result has no product {product}.")
    pager = Pager(start if start < len(members) else 0, PAGES_PER_VIEW, len(members))
    offers = _sites_in_turn([site for _, site in members])[pager.window]
    links = visit.result.at(members[offer][0] for offer in offers)
    record = read_record(visit.result, product, offers) if has_catalog(visit.result) else None
    siblings = read_siblings(visit.result, links[0].model, product)
    return visit.render(
        "product",
        product=product,
        title=record.title if record else central_title([link.title for link in links]),
        identifiers=record.identifiers if record else global_identifiers(links),
        record=record,
        links=links,
        decisions=_decisions_about(links, visit.entries),
        comparisons=_compare(record) if record else [],
        price_charts=price_chart.price_charts(visit.result, links),
        price_frame=price_chart,
        drawing=draw_evidence(links),
        relations=_relations(visit, links),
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


def _relations(visit: Visit, links: Sequence[PageLink]) -> list[Relation]:
    """For each near product: what keeps it apart, or else what brings it into this model."""
    outward = [(link, one) for link in links for one in link.evidence if not one.joins or one.level == "model"]
    outward.sort(key=lambda pair: (pair[1].joins, pair[1].kind != "decision"))
    relations: dict[str, Relation] = {}
    for link, evidence in outward[:RELATED_SHOWN]:
        other = visit.result.page(evidence.other)
        if other and other.product != link.product:
            relations.setdefault(other.product, Relation(link, evidence, other))
    return list(relations.values())


def _decisions_about(links: Sequence[PageLink], entries: Sequence[Entry]) -> list[Entry]:
    refs, values = {link.ref for link in links}, {one.value for link in links for one in link.identifiers}

    def is_about(decision: Decision) -> bool:
        return decision.identifier in values or any(page.ref in refs for pair in decision.pairs for page in pair)

    return [entry for entry in reversed(entries) if (entry.holds or entry.is_waiting) and is_about(entry.decision)]
