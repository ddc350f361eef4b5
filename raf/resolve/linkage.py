"""Resolution from start to end: communities, names, products, text, models."""

from collections.abc import Sequence
from operator import attrgetter

from msgspec.structs import replace

from raf.arrays import incidence, numbered
from raf.discover.identified import IdentifiedPage
from raf.discover.loop import Discovery
from raf.discover.reporting import extractor_reports, source_reports
from raf.discover.similarity import TitleVectors
from raf.resolve.claims import make_claims
from raf.resolve.communities import Communities
from raf.resolve.conflicts import Judge
from raf.resolve.groups import Products
from raf.resolve.ledger import Ledger
from raf.resolve.models import link_models
from raf.resolve.products import Linker
from raf.resolve.profiles import Profiler
from raf.resolve.result import Basis, Corrections, Evidence, Linkage, PageLink
from raf.resolve.text import link_by_text

NO_CORRECTIONS = Corrections()


def resolve(
    discovery: Discovery,
    items: list[IdentifiedPage],
    corrections: Corrections = NO_CORRECTIONS,
    *,
    use_communities: bool = True,
    use_text: bool = True,
) -> Linkage:
    """The keyword arguments switch parts off, to measure what they add."""
    titles = TitleVectors([item.reading.words for item in items])
    sheets, reached, extractors = discovery.sources, discovery.reached, extractor_reports(discovery)
    communities = _communities(items, len(sheets))
    products, models, ledger = _group(items, titles, communities, corrections, use_communities, use_text)
    keys = [source.key for source in sheets]
    first, second, weights = (side.tolist() for side in communities.edges)
    return Linkage(
        pages=sorted(_page_links(items, keys, products, models, ledger), key=attrgetter("ref")),
        sources=source_reports(sheets, reached, items, communities.of_source),
        extractors=extractors,
        similarities=[(keys[a], keys[b], weight) for a, b, weight in zip(first, second, weights, strict=True)],
    )


def _group(
    items: list[IdentifiedPage],
    titles: TitleVectors,
    communities: Communities,
    corrections: Corrections,
    use_communities: bool,
    use_text: bool,
) -> tuple[list[str], list[str], Ledger]:
    """Each page's product and model, and the evidence. What it took to find them is freed on return."""
    products = Products(len(items), Profiler(items, communities.of_source), Ledger(items))
    judge = Judge(items, products, titles, communities if use_communities else None)
    _obey(corrections, items, products)
    Linker(items, products, judge).hear_all(make_claims(items))
    if use_text:
        link_by_text(items, products, judge)
    return products.labels(), link_models(items, products, judge).labels(), products.ledger


def _communities(items: Sequence[IdentifiedPage], sources: int) -> Communities:
    rows = [item.source for item in items for found in item.identifiers if found.kind != "model"]
    values = [found.value for item in items for found in item.identifiers if found.kind != "model"]
    rows += [item.source for item in items if item.model_name]
    values += [item.model_name for item in items if item.model_name]
    columns = numbered(values)
    return Communities(incidence(rows, columns, (sources, columns.max(initial=0) + 1)))


def _obey(corrections: Corrections, items: list[IdentifiedPage], products: Products) -> None:
    """Decisions about pages that are gone wait for them to come back."""
    named = {ref for pair in (*corrections.same, *corrections.different) for ref in pair}
    numbers = {item.ref: item.number for item in items if item.ref in named} if named else {}
    for first, second in corrections.different:
        if first in numbers and second in numbers:
            for page, other in ((numbers[first], numbers[second]), (numbers[second], numbers[first])):
                products.profile(page).apart |= {other}
                products.profile(page).watched |= {page}
                products.ledger.part("product", "decision", page, other, "a reviewer set them apart")
    for first, second in corrections.same:
        if first in numbers and second in numbers:
            for page in (numbers[first], numbers[second]):
                items[page] = replace(items[page], is_product=True)
            products.join("decision", numbers[first], numbers[second], "", 1.0)


def _page_links(
    items: Sequence[IdentifiedPage], sources: Sequence[str], products: list[str], models: list[str], ledger: Ledger
) -> list[PageLink]:
    links = []
    for item, product, model, evidence in zip(items, products, models, ledger.entries, strict=True):
        basis, confidence = _basis(evidence) if item.is_product else ("no product", None)
        page = item.page
        links.append(
            PageLink(
                item.ref,
                page.name,
                page.url,
                sources[item.source],
                page.title,
                product if item.is_product else "",
                model if item.is_product else "",
                basis,
                confidence,
                item.identifiers + item.stock_numbers,
                evidence,
            )
        )
    return links


def _basis(evidence: Sequence[Evidence]) -> tuple[Basis, float | None]:
    """The page's best reason for its product, or else for its model."""
    best = None
    for entry in evidence:
        if entry.joins and (best is None or _worth(entry) > _worth(best)):
            best = entry
    if best is None:
        return "unmatched", None
    return "text" if best.kind == "text" else "decision" if best.kind == "decision" else "identifier", best.weight


def _worth(entry: Evidence) -> tuple[bool, float]:
    return entry.level == "product", entry.weight
