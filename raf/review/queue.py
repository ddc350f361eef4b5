"""Which links to put before a reviewer."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from raf.resolve.result import Evidence, PageLink
from raf.review.decisions import Decision
from raf.values.tokens import normalise_identifier

QUEUE_LENGTH = 5000
"""The least certain pages that are kept for review. Each run draws them anew, without those that were decided."""


class Doubt(NamedTuple):
    link: PageLink
    evidence: Evidence

    @property
    def identifier(self) -> str:
        """The page's identifier that the evidence rests on, if any. Evidence may name it together with a brand."""
        shared = normalise_identifier(self.evidence.value) if self.evidence.kind == "identifier" else ""
        return max((one.value for one in self.link.identifiers if one.value in shared), key=len, default="")


def holding_evidence(link: PageLink) -> Evidence | None:
    """The strongest evidence that ties a page to its product. None if there is none, or a reviewer has tied it."""
    joining = [evidence for evidence in link.evidence if evidence.joins and evidence.level == "product"]
    if link.confidence is None or any(evidence.kind == "decision" for evidence in joining):
        return None
    return max(joining, key=lambda evidence: evidence.weight, default=None)


def open_doubts(links: Iterable[PageLink], decisions: Iterable[Decision]) -> Iterator[Doubt]:
    """Each link that no decision answers, once, though both of its pages may be in the queue."""
    settled = {subject for decision in decisions for _, subject in decision.statements()}
    for link in links:
        if evidence := holding_evidence(link):
            doubt, pair = Doubt(link, evidence), frozenset((link.ref, evidence.other))
            if settled.isdisjoint((pair, doubt.identifier)):
                settled.add(pair)
                yield doubt
