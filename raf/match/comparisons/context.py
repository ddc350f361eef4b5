"""What the comparisons of the second pass see: a pair, what the first pass made of it, and its crawl."""

from typing import NamedTuple

import numpy as np

from raf.arrays import Floats, Indexes
from raf.match.lessons import CONFIDENT, Context, Lessons, site_share
from raf.match.pairs import Pairs


class InContext(NamedTuple):
    pairs: Pairs
    product_odds: Floats
    model_odds: Floats
    """From the first pass."""
    context: Context

    @property
    def lessons(self) -> Lessons:
        return self.context.lessons

    @property
    def own_vote(self) -> Floats:
        """At most so much of the lessons comes from the pair itself."""
        chances = 1 / (1 + np.exp(-self.model_odds))
        return np.asarray(chances * (chances >= CONFIDENT))

    def repeats(self, offers: Indexes) -> Floats:
        """For each of these offers, the share of its site's offers that the site lists twice."""
        return self.lessons.repeats(self.pairs.table.site_hashes[offers])

    def overlap(self, offers: Indexes) -> Floats:
        """For each of these offers, the share of its site's offers that other sites have too."""
        sites = self.pairs.table.site_hashes[offers]
        return site_share(self.lessons.matched[sites], self.pairs.corpus.statistics.words.site_sizes[sites], 0.5)
