"""Which pairs to put before a reviewer: those that the model is least sure of, since their answers teach it most."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from raf.page.model import PageRef
from raf.resolve.result import PageLink

QUEUE_LENGTH = 5000
"""The least certain pages that are kept for review. Each job draws them anew."""

LEAST_DOUBT = 0.02
"""A near miss that is less likely than this is not worth a question."""


REPEAT = 0.2
"""Each earlier question about one of its products makes a question count as so much more certain."""


class Question(NamedTuple):
    """Do two pages show one product?"""

    page: PageRef
    other: PageRef
    probability: float
    is_linked: bool

    @property
    def certainty(self) -> float:
        """0 at even odds, and 1 for a sure answer."""
        return abs(2 * self.probability - 1)

    @property
    def pair(self) -> frozenset[PageRef]:
        return frozenset((self.page, self.other))


def question_about(link: PageLink) -> Question | None:
    """The page's least certain link or near miss that no reviewer has settled."""
    decided = {evidence.other for evidence in link.evidence if evidence.kind == "decision"}
    return min((q for q in _questions(link) if q.other not in decided), key=lambda q: q.certainty, default=None)


def _questions(link: PageLink) -> Iterator[Question]:
    for candidate in link.candidates:
        if candidate.is_linked or candidate.probability >= LEAST_DOUBT:
            yield Question(link.ref, candidate.ref, candidate.probability, candidate.is_linked)
    if not link.candidates and link.confidence is not None:  # Linked within its site, or by release 0.1.0.
        for evidence in link.evidence:
            if evidence.joins and evidence.level == "product":
                yield Question(link.ref, evidence.other, link.confidence, True)


def in_turn(questions: Iterable[Question], products: Mapping[PageRef, str]) -> list[Question]:
    """The least certain first, spread over many products.

    One answer settles all pairs between two products, so there is only one question about them.
    """
    asked: set[frozenset[object]] = set()
    turns: Counter[object] = Counter()
    queue = []
    for question in sorted(questions, key=lambda question: question.certainty):
        sides = frozenset(products.get(page) or page for page in question.pair)
        if (subject := question.pair if question.is_linked else sides) not in asked:
            asked.add(subject)
            queue.append((question.certainty + REPEAT * max(turns[side] for side in sides), question))
            turns.update(sides)
    return [question for _, question in sorted(queue)]
