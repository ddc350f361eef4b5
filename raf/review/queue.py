"""Which links to put before a reviewer."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from raf.resolve.result import Evidence, PageLink
from raf.review.decisions import Decision

QUEUE_LENGTH = 5000
"""The least certain pages that are kept for review. Each run draws them anew, without those that were decided."""


class Doubt(NamedTuple):
    link: PageLink
    evidence: Evidence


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
            pair = frozenset((link.ref, evidence.other))
            if pair not in settled and not (evidence.kind == "identifier" and evidence.value in settled):
                settled.add(pair)
                yield Doubt(link, evidence)
