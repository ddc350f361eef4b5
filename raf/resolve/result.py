"""The result of resolution, with the evidence for it."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Raw, Struct

from raf.discover.report import ExtractorReport, SourceReport
from raf.match.model import Level as Level
from raf.page.model import PageRef
from raf.values.identifiers import Identifier as Identifier

EvidenceKind = Literal["identifier", "text", "variant", "decision", "conflict", "community"]
Basis = Literal["identifier", "text", "decision", "unmatched", "no product"]


class Evidence(Struct, frozen=True, array_like=True, gc=False):
    """Why a page was joined to another page, or kept apart from it.

    The joining evidence of a group's pages forms a connected graph over them.
    """

    level: Level
    joins: bool
    kind: EvidenceKind
    other: PageRef
    value: str
    """The identifier or the words that the two pages share, or what they differ in."""
    weight: float


class VariantLink(Struct, frozen=True, array_like=True, gc=False):
    """The place in the result of a further variant that a page sells."""

    gtin: str
    product: str
    model: str


class Candidate(Struct, frozen=True, array_like=True, gc=False):
    """A page of another site that may show the same product."""

    ref: PageRef
    name: str
    probability: float
    is_linked: bool


class PageLink(Struct, frozen=True, array_like=True, gc=False):
    """A page's place in the result."""

    ref: PageRef
    name: str
    url: str
    source: str
    title: str
    product: str
    """Empty for a page that shows no single product. `resolve` gives labels; the store gives lasting ids."""
    model: str
    basis: Basis
    confidence: float | None
    """The probability of its links to its product, or else to its model. None for a page that is linked to nothing."""
    identifiers: tuple[Identifier, ...]
    evidence: tuple[Evidence, ...]
    variants: tuple[VariantLink, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    """The likeliest first."""
    offer: int | None = None
    """The number under which the job kept the page's main offer, to compare it later. See `raf.resolve.partition`."""


class UnexplainedLink(PageLink, frozen=True):
    """Its evidence stays encoded."""

    evidence: Raw  # type: ignore[assignment]


class BriefLink(UnexplainedLink, frozen=True):
    """For those who read the plain fields of every link. The others stay encoded, which saves most of the time."""

    identifiers: Raw  # type: ignore[assignment]
    candidates: Raw = Raw()  # type: ignore[assignment]


class Linkage(Struct, frozen=True):
    pages: Iterable[PageLink]
    """Every page, in order of `ref`. They can be gone through more than once."""
    sources: list[SourceReport]
    extractors: list[ExtractorReport]
    similarities: list[tuple[str, str, float]]
    """The edges of the source graph: two source keys and their G-beta."""


class Corrections(Struct, frozen=True):
    """What reviewers decided. Resolution obeys it before any other evidence."""

    same: tuple[tuple[PageRef, PageRef], ...] = ()
    different: tuple[tuple[PageRef, PageRef], ...] = ()
    not_identifiers: frozenset[str] = frozenset()
    kept: tuple[tuple[PageRef, PageRef], ...] = ()
    """The links within the products that reviewers joined or confirmed. They stay, unless `different` forbids it."""
