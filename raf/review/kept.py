"""What keeps a product whole once a reviewer has joined or confirmed it.

Decisions train the model, so the next job may score a product's other links lower than the reviewer saw them. The
decision therefore carries those links, and they go when it is undone.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec.structs import replace
from scipy.cluster.hierarchy import DisjointSet

from raf.page.model import PageRef
from raf.resolve.result import Evidence, PageLink
from raf.review.decisions import Decision, KeptLink, NamedPage, Verdict
from raf.values.tokens import normalise_identifier


def keeping_products(
    decisions: Iterable[Decision], product_of: Callable[[PageRef], Sequence[PageLink]]
) -> list[Decision]:
    """Of decisions that are entered together, the first to name a product carries its links."""
    seen: set[PageRef] = set()

    def links_of(decision: Decision) -> Iterator[KeptLink]:
        for page in sorted(decision.pages()):
            if page.ref not in seen:
                product = product_of(page.ref)
                seen.update(link.ref for link in product)
                yield from links_within(product)

    completed = []
    for decision in decisions:
        seen.update(page.ref for link in decision.kept for page in (link.page, link.other))
        is_open = decision.verdict is Verdict.SAME and not decision.kept
        completed.append(replace(decision, kept=tuple(links_of(decision))) if is_open else decision)
    return completed


def links_within(product: Sequence[PageLink]) -> Iterator[KeptLink]:
    """Enough to hold its pages together. What only an earlier decision joined is left to that, which may be undone."""
    pages = {link.ref: NamedPage(link.ref, link.name) for link in product}
    parts = DisjointSet(pages)
    joining = [(link, one) for link in product for one in link.evidence if one.joins and one.level == "product"]
    for link, evidence in sorted(joining, key=lambda found: found[1].kind == "decision"):
        if evidence.other in pages and parts.merge(link.ref, evidence.other) and evidence.kind != "decision":
            yield KeptLink(pages[link.ref], pages[evidence.other], identifier_behind(link, evidence))
    for link in product:  # Its evidence may lead through an offer that is no page, such as a further variant.
        if parts.merge(product[0].ref, link.ref):
            yield KeptLink(pages[product[0].ref], pages[link.ref], "")


def identifier_behind(link: PageLink, evidence: Evidence) -> str:
    """The page's identifier that the evidence rests on, if any. Evidence may name it together with a brand."""
    shared = normalise_identifier(evidence.value) if evidence.kind == "identifier" else ""
    return max((one.value for one in link.identifiers if one.value in shared), key=len, default="")
