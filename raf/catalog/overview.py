"""What the explorer needs to know of a whole result, gathered in one pass over its pages."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from raf.catalog.search import Lookup, Positions
from raf.resolve.result import PageLink
from raf.review.queue import QUEUE_LENGTH, question_about


class Coverage(Struct, frozen=True, array_like=True):
    """How many of a site's pages came how far."""

    pages: int
    products: int
    identified: int
    linked: int
    """Their product is on another site too."""


class Hit(NamedTuple):
    position: int
    """Of a page that matched."""
    pages: int
    sites: int


class Overview(Struct, frozen=True):
    coverage: dict[str, Coverage]
    doubtful: list[int]
    """Positions of the pages for the review queue, least certain first."""
    ranks: bytes
    """By position: the rank of the page's product, from the most widely sold. A page with none has a rank alone."""
    page_counts: bytes
    site_counts: bytes
    """These two are by rank."""

    def sites_by_position(self) -> Positions:
        """On how many sites each page's product is."""
        return np.frombuffer(self.site_counts, np.uint32)[np.frombuffer(self.ranks, np.uint32)]

    def search(
        self, readings: Iterable[Sequence[Lookup]], find: Callable[[Lookup], Positions], window: slice
    ) -> tuple[int, list[Hit]]:
        """How many products match, and those in the window. A reading without terms matches all."""
        ranks, pages, sites = (
            np.frombuffer(data, np.uint32) for data in (self.ranks, self.page_counts, self.site_counts)
        )
        shown = np.full(len(pages), -1)
        found = [np.empty(0, int)]
        for lookups in readings:
            matches = shown < 0
            example = np.empty(len(pages), int)
            for positions in [find(lookup) for lookup in lookups] or [np.arange(len(ranks), dtype=np.uint32)]:
                example[:] = -1
                example[ranks[positions]] = positions
                matches &= example >= 0
            shown[matches] = example[matches]
            found.append(np.flatnonzero(matches))
        ranked = np.concatenate(found)
        return len(ranked), [Hit(int(shown[rank]), int(pages[rank]), int(sites[rank])) for rank in ranked[window]]


class Survey:
    """Watches a result's pages go by, in their order."""

    def __init__(self) -> None:
        self._numbers: dict[str | int, int] = {}
        self._products, self._doubts = array("I"), array("d")
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def watch(self, links: Iterable[PageLink]) -> Iterator[tuple[int, PageLink]]:
        for position, link in enumerate(links):
            self._products.append(self._numbers.setdefault(link.product or position, len(self._numbers)))
            self._doubts.append(question.certainty if (question := question_about(link)) else np.inf)
            counts = self._counts[link.ref.site]
            counts["pages"] += 1
            counts["products"] += bool(link.product)
            counts["identified"] += bool(link.identifiers)
            yield position, link

    def overview(self) -> Overview:
        products, doubts = np.array(self._products, int), np.array(self._doubts)
        sites = np.repeat(np.arange(len(self._counts)), [counts["pages"] for counts in self._counts.values()])
        page_counts = np.bincount(products)
        site_counts = np.bincount(np.unique(products * len(self._counts) + sites) // max(1, len(self._counts)))
        order = np.lexsort((-page_counts, -site_counts))
        linked = np.bincount(sites, site_counts[products] > 1)
        return Overview(
            coverage={site: Coverage(**n, linked=int(linked[i])) for i, (site, n) in enumerate(self._counts.items())},
            doubtful=np.argsort(doubts, kind="stable")[: min(QUEUE_LENGTH, np.isfinite(doubts).sum())].tolist(),
            ranks=np.argsort(order)[products].astype(np.uint32).tobytes(),
            page_counts=page_counts[order].astype(np.uint32).tobytes(),
            site_counts=site_counts[order].astype(np.uint32).tobytes(),
        )
