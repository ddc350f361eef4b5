"""Drawing an audit: a random sample of a result's links and near misses, for a person to judge.

It counts pairs of pages on different sites, as `raf evaluate` does. The near misses are all such pairs between two
products of which some page had the other's as a candidate.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

from msgspec import Struct

from raf.page.model import PageRef
from raf.resolve.result import PageLink

USUAL_SIZE = 200
LARGEST_SIZE = 5000

LINKS = 0
"""The stratum of the linked pairs. Those of the near misses follow it."""

NEAR_MISS_STRATA = ((0.2, 0.2), (0.05, 0.1), (0.0, 0.1))
"""The least probability of each, and its share of the sample. Unlikely pairs are many, and few of them match."""


class AuditPair(Struct, frozen=True, array_like=True):
    page: PageRef
    other: PageRef
    stratum: int
    probability: float
    """Of a link, the lower confidence of its pages. Of a near miss, the highest probability between its products."""

    @property
    def pair(self) -> frozenset[PageRef]:
        return frozenset((self.page, self.other))


class Audit(Struct, frozen=True):
    number: int
    """Among the collection's audits. It is also the seed of the draw."""
    job: int
    populations: list[int]
    """How many pairs the result has in each stratum."""
    pairs: list[AuditPair]
    """In random order, so that those judged so far are a random sample too."""


class _Page(NamedTuple):
    ref: PageRef
    confidence: float


class _Block(NamedTuple):
    """The pairs within one product, or between two."""

    pages: Sequence[_Page]
    others: Sequence[_Page]
    probability: float | None

    def partner_counts(self) -> list[int]:
        on_site = Counter(other.ref.site for other in self.others)
        return [len(self.others) - on_site[page.ref.site] for page in self.pages]

    def size(self) -> int:
        return sum(self.partner_counts()) // (2 if self.pages is self.others else 1)

    def draw(self, stratum: int, random: Random) -> AuditPair:
        [page] = random.choices(self.pages, self.partner_counts())
        other = random.choice([other for other in self.others if other.ref.site != page.ref.site])
        probability = min(page.confidence, other.confidence) if self.probability is None else self.probability
        return AuditPair(page.ref, other.ref, stratum, probability)


def draw_audit(links: Iterable[PageLink], size: int, number: int, job: int) -> Audit:
    strata, random = _strata(links), Random(number)
    totals = [list(accumulate(block.size() for block in blocks)) for blocks in strata]
    populations = [own[-1] if own else 0 for own in totals]
    pairs: list[AuditPair] = []
    for stratum, wanted in enumerate(_allot(size, populations)):
        drawn: dict[frozenset[PageRef], AuditPair] = {}
        while len(drawn) < wanted:
            [block] = random.choices(strata[stratum], cum_weights=totals[stratum])
            pair = block.draw(stratum, random)
            drawn.setdefault(pair.pair, pair)
        pairs += drawn.values()
    random.shuffle(pairs)
    return Audit(number, job, populations, pairs)


def _allot(size: int, populations: Sequence[int]) -> list[int]:
    """The links get what the near misses leave."""
    shares = zip(NEAR_MISS_STRATA, populations[1:], strict=True)
    near_misses = [min(population, int(size * share)) for (_, share), population in shares]
    return [min(populations[LINKS], size - sum(near_misses)), *near_misses]


def _strata(links: Iterable[PageLink]) -> list[list[_Block]]:
    members: defaultdict[str, list[_Page]] = defaultdict(list)
    misses: list[tuple[str, PageRef, float]] = []
    for link in links:
        if link.product:
            members[link.product].append(_Page(link.ref, link.confidence or 0.0))
            misses += ((link.product, one.ref, one.probability) for one in link.candidates if not one.is_linked)
    strata = [[_Block(pages, pages, None) for pages in members.values() if len(pages) > 1]]
    strata += ([] for _ in NEAR_MISS_STRATA)
    for one, other, probability in _near_products(members, misses):
        stratum = next(at for at, (least, _) in enumerate(NEAR_MISS_STRATA, 1) if probability >= least)
        strata[stratum].append(_Block(members[one], members[other], probability))
    return strata


def _near_products(
    members: dict[str, list[_Page]], misses: Iterable[tuple[str, PageRef, float]]
) -> Iterator[tuple[str, str, float]]:
    products = {page.ref: product for product, pages in members.items() for page in pages}
    highest: dict[tuple[str, str], float] = {}
    for product, ref, probability in misses:
        if (other := products.get(ref, product)) != product:
            both = min(product, other), max(product, other)
            highest[both] = max(probability, highest.get(both, 0))
    return ((*both, probability) for both, probability in highest.items())
