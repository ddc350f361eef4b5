"""Joins pages into products, identifier by identifier, the strongest and rarest first.

Connected components would let one bad identifier fuse two groups for good. Here an identifier only proposes a link.
It is made if nothing conflicts with it, and if it does not have to choose blindly between products.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat

from raf.discover.agreement import NEARLY_EQUAL
from raf.discover.identified import IdentifiedPage
from raf.resolve.claims import Claim
from raf.resolve.conflicts import GTIN, NAME, PART, Judge
from raf.resolve.groups import Products

WEIGHTS = {GTIN: 0.99, PART: 0.96, NAME: 0.85}
"""The confidence in a link that nothing contests."""

CONTESTED = 0.8
"""What remains of that when the identifier also stands on other products, or the titles describe different variants."""

_CONTESTED_WEIGHTS = {strength: round(CONTESTED * weight, 3) for strength, weight in WEIGHTS.items()}

LARGE_GROUP = 3
"""From this size on, one page alone does not speak for its group."""

MOST_VARIANTS = 25
"""Pages are compared with this many products of one identifier at most, so that no identifier costs quadratic time."""

DOMINANT = 0.75
"""The share of an identifier's pages that one product must have to be the default among those that fit."""

MARGIN = 0.08
"""How much nearer one product's title must be than the next one's, for the title to choose between them."""


class Linker:
    def __init__(self, items: Sequence[IdentifiedPage], products: Products, judge: Judge) -> None:
        self._items, self._products, self._judge = items, products, judge

    def hear_all(self, claims: Iterable[Claim]) -> None:
        """Shops first, then marketplaces, whose sellers' mistakes should not unsettle what the shops agree on."""
        markets = self._judge.habits.marketplaces
        is_in_shop = bytes([item.site not in markets for item in self._items])
        postponed = []
        for claim in claims:
            pages = list(filter(is_in_shop.__getitem__, claim.pages))
            self._hear(claim, pages)
            if len(pages) < len(claim.pages):
                postponed.append(claim)
        for claim in postponed:
            self._hear(claim, claim.pages)

    def _hear(self, claim: Claim, pages: list[int]) -> None:
        support = self._support(pages)
        if len(support) < 2:
            return
        rivals: list[int] = []
        followers = []
        for page in self._ranked(self._speakers(support), support):
            if len(rivals) < MOST_VARIANTS and self._is_refused_by_all(claim, page, rivals):
                rivals.append(page)
            else:
                followers.append(page)
        for page in followers:
            if len(rivals) > 1:
                fitting = [rival for rival in rivals if not self._is_refused(claim, page, rival)]
                chosen = self._choose(claim, page, fitting, support)
            else:  # The first follower has just been heard against the only rival, which has not grown since.
                chosen = None if page != followers[0] and self._is_refused(claim, page, rivals[0]) else rivals[0]
            if chosen is not None:
                support[chosen] += support[page]
                is_doubtful = len(rivals) > 1 or self._judge.titles_differ(page, chosen)
                weight = (_CONTESTED_WEIGHTS if is_doubtful else WEIGHTS)[claim.strength]
                self._products.join("identifier", page, chosen, claim.value.strip(), weight)
            elif len(rivals) < MOST_VARIANTS:
                rivals.append(page)

    def _support(self, pages: list[int]) -> dict[int, int]:
        """The first of these pages in each group, with the number of them that the group has."""
        roots = self._products.roots
        firsts: dict[int, int] = {}
        support: dict[int, int] = {}
        for page in pages:
            first = firsts.setdefault(roots[page], page)
            support[first] = support.get(first, 0) + 1
        return support

    def _speakers(self, support: Mapping[int, int]) -> Iterable[int]:
        """One page for each group. An identifier on a single page of a large group may be that page's mistake."""
        size = self._products.size
        doubtful = {page for page, count in support.items() if count == 1 and size(page) >= LARGE_GROUP}
        if not doubtful or sum(map(size, support)) - max(map(size, doubtful)) < LARGE_GROUP:
            return support
        leader = max(support, key=support.__getitem__)
        names = self._products.profile(leader).names
        return [
            page
            for page in support
            if page not in doubtful or (len(names) == 1 and self._products.profile(page).names == names)
        ]

    def _ranked(self, pages: Iterable[int], support: Mapping[int, int]) -> list[int]:
        """Groups that say most about their product come first, so that conflicts show before anything is joined."""

        def rank(page: int) -> tuple[bool, bool, int, bool, int]:
            profile = self._products.profile(page)
            return not profile.gtins, not profile.parts, -support[page], not profile.colours, page

        return sorted(pages, key=rank)

    def _is_refused_by_all(self, claim: Claim, page: int, rivals: list[int]) -> bool:
        return all(map(self._is_refused, repeat(claim), repeat(page), rivals))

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
        if claim.strength > NAME:
            largest = max(fitting, key=support.__getitem__)
            if support[largest] >= DOMINANT * sum(support[rival] for rival in fitting):
                return largest
            return nearest if is_clear else None
        own, theirs = self._products.profile(page).colours, self._products.profile(nearest).colours
        return nearest if is_clear and (bool(own & theirs) or (own == theirs and cosine >= NEARLY_EQUAL)) else None
