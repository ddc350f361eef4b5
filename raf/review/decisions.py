"""Review decisions, what they mean for resolution, and when they contradict each other."""

from collections.abc import Container, Iterable, Iterator, Sequence
from datetime import datetime
from enum import StrEnum
from itertools import pairwise

from msgspec import Struct

from raf.errors import RafError
from raf.page.model import MASTER_SITE, PageRef
from raf.resolve.result import Corrections


class Verdict(StrEnum):
    SAME = "same product"
    DIFFERENT = "different products"
    NOT_IDENTIFIER = "not an identifier"


class NamedPage(Struct, frozen=True, order=True):
    """A decision outlives results, so it carries the page's name for people to read."""

    ref: PageRef
    name: str


class KeptLink(Struct, frozen=True, array_like=True):
    """A link within a product that a reviewer joined or confirmed. Nobody has judged it, so it teaches nothing."""

    page: NamedPage
    other: NamedPage
    identifier: str
    """What it rests on, if anything. It lapses if that is decided to be no identifier."""


class Decision(Struct, frozen=True):
    verdict: Verdict
    who: str
    when: datetime
    pairs: tuple[tuple[NamedPage, NamedPage], ...] = ()
    """What a verdict on products is about. Splitting a product gives many pairs, which are undone together."""
    identifier: str = ""
    """Normalised."""
    kept: tuple[KeptLink, ...] = ()
    """For the same product: what held the two pages' products together when it was decided. They stay whole."""

    def pages(self) -> set[NamedPage]:
        """Those that were judged."""
        return {page for pair in self.pairs for page in pair}

    def statements(self) -> set[tuple[Verdict, object]]:
        """What it says, whoever said it and in whichever order."""
        if self.identifier:
            return {(self.verdict, self.identifier)}
        return {(self.verdict, frozenset((page.ref, other.ref))) for page, other in self.pairs}


class Entry(Struct, frozen=True):
    """A decision in a collection's log, from which nothing is ever removed."""

    number: int
    decision: Decision
    entered_by: str
    """Not the one who decided, if the decision was imported."""
    undone_by: str | None
    undone: datetime | None
    is_waiting: bool
    """The last result does not know yet that it was made, or that it was undone."""

    @property
    def holds(self) -> bool:
        return self.undone is None

    def state(self, present: Container[PageRef]) -> str:
        """What the last result, which has these pages, makes of it."""
        if self.is_waiting:
            return "waits for a run"
        if not self.holds:
            return "undone"
        applies = [page.ref in present and other.ref in present for page, other in self.decision.pairs]
        if all(applies):
            return "applied"
        return "partly applied: a page is missing" if any(applies) else "rests: a page is missing"


class Contradiction(RafError):
    """A decision that cannot hold together with the others."""


def corrections(decisions: Sequence[Decision]) -> Corrections:
    def pairs(verdict: Verdict) -> tuple[tuple[PageRef, PageRef], ...]:
        return tuple(sorted({(min(a, b).ref, max(a, b).ref) for a, b, _ in _pairs(decisions, verdict)}))

    not_identifiers = frozenset(d.identifier for d in decisions if d.verdict is Verdict.NOT_IDENTIFIER)
    links = (link for decision in decisions for link in decision.kept if link.identifier not in not_identifiers)
    kept = tuple(sorted({(min(link.page.ref, link.other.ref), max(link.page.ref, link.other.ref)) for link in links}))
    return Corrections(pairs(Verdict.SAME), pairs(Verdict.DIFFERENT), not_identifiers, kept)


def answers(decisions: Iterable[Decision]) -> dict[frozenset[PageRef], bool]:
    """For each pair that was judged, whether it is one product."""
    pairs = ((page.ref, other.ref, made.verdict) for made in decisions for page, other in made.pairs)
    return {frozenset((page, other)): verdict is Verdict.SAME for page, other, verdict in pairs}


def admit(new: Iterable[Decision], holding: Sequence[Decision]) -> list[Decision]:
    """Those of the new decisions that say something new. If any contradicts the rest, all are refused."""
    said = {statement for decision in holding for statement in decision.statements()}
    admitted = []
    for decision in new:
        for page, other in decision.pairs:
            if page.ref == other.ref:
                raise Contradiction(f"{page.name} cannot be compared with itself: choose two pages.")
        if not decision.statements() <= said:
            said |= decision.statements()
            admitted.append(decision)
    _check([*holding, *admitted])
    return admitted


def _check(decisions: Sequence[Decision]) -> None:
    """Sameness is transitive, so no chain of it may join two pages that differ, or two rows of the master."""
    import networkx  # Every job reads decisions, and should not wait for this import.

    same = networkx.Graph()
    for page, other, decision in _pairs(decisions, Verdict.SAME):
        same.add_edge(page.ref, other.ref, said=_said(page, other, decision))
    product = {ref: number for number, refs in enumerate(networkx.connected_components(same)) for ref in refs}

    def chain(start: PageRef, end: PageRef) -> str:
        return "; ".join(same.edges[edge]["said"] for edge in pairwise(networkx.shortest_path(same, start, end)))

    for page, other, decision in _pairs(decisions, Verdict.DIFFERENT):
        if page.ref in product and product[page.ref] == product.get(other.ref):
            raise Contradiction(
                f"These decisions cannot all hold: {chain(page.ref, other.ref)}; but {_said(page, other, decision)}. "
                "Undo one of the earlier ones first."
            )
    rows: dict[int, PageRef] = {}
    for row in sorted(ref for ref in product if ref.site == MASTER_SITE):
        if (first := rows.setdefault(product[row], row)) != row:
            raise Contradiction(
                f"Two rows of the master never share a product, but this would join them: {chain(first, row)}. "
                "Undo an earlier decision, or take one row out of your file."
            )


def _pairs(decisions: Iterable[Decision], verdict: Verdict) -> Iterator[tuple[NamedPage, NamedPage, Decision]]:
    return ((*pair, decision) for decision in decisions if decision.verdict is verdict for pair in decision.pairs)


def _said(page: NamedPage, other: NamedPage, decision: Decision) -> str:
    verdict = "the same product" if decision.verdict is Verdict.SAME else decision.verdict
    return f"{page.name} and {other.name} are {verdict} ({decision.who}, {decision.when:%Y-%m-%d})"
