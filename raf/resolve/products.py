"""Joins pages into products, identifier by identifier, the strongest and rarest first.

Connected components would let one bad identifier fuse two groups for good. Here an identifier only proposes a link.
It is made if nothing conflicts with it, and if it does not have to choose blindly between products.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from raf.discover.witness import NEARLY_EQUAL
from raf.resolve.claims import Claim
from raf.resolve.conflicts import Judge, Strength
from raf.resolve.groups import Products
from raf.resolve.items import Item

WEIGHTS = {Strength.GTIN: 0.99, Strength.PART: 0.96, Strength.NAME: 0.85}
"""The confidence in a link that nothing contests."""

CONTESTED = 0.8
"""What remains of that when the identifier also stands on other products, or the titles describe different variants."""

LARGE_GROUP = 3
"""From this size on, one page alone does not speak for its group."""

MOST_VARIANTS = 25
"""Pages are compared with this many products of one identifier at most, so that no identifier costs quadratic time."""

DOMINANT = 0.75
"""The share of an identifier's pages that one product must have to be the default among those that fit."""

MARGIN = 0.08
"""How much nearer one product's title must be than the next one's, for the title to choose between them."""


class Linker:
    def __init__(self, items: Sequence[Item], products: Products, judge: Judge) -> None:
        self._items, self._products, self._judge = items, products, judge

    def hear_all(self, claims: Sequence[Claim]) -> None:
        """Shops first, then marketplaces, whose sellers' mistakes should not unsettle what the shops agree on."""
        markets = self._judge.habits.marketplaces
        postponed = []
        for claim in claims:
            pages = [page for page in claim.pages if self._items[page].site not in markets]
            self._hear(claim._replace(pages=pages))
            postponed += [claim] * (len(pages) < len(claim.pages))
        for claim in postponed:
            self._hear(claim)

    def _hear(self, claim: Claim) -> None:
        groups: dict[int, list[int]] = defaultdict(list)
        for page in claim.pages:
            groups[self._products.find(page)].append(page)
        if len(groups) < 2:
            return
        support = {pages[0]: len(pages) for pages in groups.values()}
        speakers = sorted(self._speakers(claim, support), key=lambda page: self._rank(page, support))
        rivals: list[int] = []
        for page in speakers:
            if len(rivals) < MOST_VARIANTS and all(self._is_refused(claim, page, rival) for rival in rivals):
                rivals.append(page)
        is_contested = len(rivals) > 1
        for page in [page for page in speakers if page not in rivals]:
            fitting = [rival for rival in rivals if not self._is_refused(claim, page, rival)]
            chosen = self._choose(claim, page, fitting, support) if is_contested else next(iter(fitting), None)
            if chosen is not None:
                support[chosen] += support[page]
                is_doubtful = is_contested or self._judge.titles_differ(page, chosen)
                weight = WEIGHTS[claim.strength] * (CONTESTED if is_doubtful else 1)
                self._products.join("identifier", page, chosen, claim.value.strip(), round(weight, 3))
            elif len(rivals) < MOST_VARIANTS:
                rivals.append(page)
                is_contested = True

    def _speakers(self, claim: Claim, support: Mapping[int, int]) -> list[int]:
        """One page for each group. An identifier on a single page of a large group may be that page's mistake."""
        doubtful = {page for page, count in support.items() if count == 1 and self._size(page) >= LARGE_GROUP}
        if not doubtful or sum(map(self._size, support)) - max(map(self._size, doubtful)) < LARGE_GROUP:
            return list(support)
        leader = max(support, key=support.__getitem__)
        names = self._products.profile(leader).names
        return [
            page
            for page in support
            if page not in doubtful or (len(names) == 1 and self._products.profile(page).names == names)
        ]

    def _size(self, page: int) -> int:
        return self._products.profile(page).size

    def _rank(self, page: int, support: Mapping[int, int]) -> tuple[bool, bool, int, bool, int]:
        """Groups that say most about their product come first, so that conflicts show before anything is joined."""
        profile = self._products.profile(page)
        return not profile.gtins, not profile.parts, -support[page], not profile.colours, page

    def _is_refused(self, claim: Claim, page: int, other: int) -> bool:
        conflict = self._judge.conflict(page, other, claim.strength, claim.value)
        if conflict:
            self._products.ledger.part("product", conflict.kind, page, other, conflict.reason)
        return conflict is not None

    def _choose(self, claim: Claim, page: int, fitting: list[int], support: Mapping[int, int]) -> int | None:
        """The one product that a page means by an identifier that several products have, if that can be told."""
        if not fitting:
            return None
        scored = sorted(((self._judge.titles.cosine(page, rival), rival) for rival in fitting), reverse=True)
        (cosine, nearest), runner_up = scored[0], scored[1][0] if len(scored) > 1 else -1.0
        is_clear = cosine - runner_up >= MARGIN
        if claim.strength > Strength.NAME:
            largest = max(fitting, key=support.__getitem__)
            if support[largest] >= DOMINANT * sum(support[rival] for rival in fitting):
                return largest
            return nearest if is_clear else None
        own, theirs = self._products.profile(page).colours, self._products.profile(nearest).colours
        return nearest if is_clear and (bool(own & theirs) or (own == theirs and cosine >= NEARLY_EQUAL)) else None
