"""Two offers among others, compared."""

import numpy as np

from raf.match.comparisons.comparison import measure
from raf.match.description import Believed, describe
from raf.match.pairs import Pairs
from raf.match.passes import DIRECT
from raf.match.search import search
from raf.match.signals import MISSING, Outcomes
from raf.offers.amounts import completed
from raf.offers.model import Offer
from raf.page.model import PageRef


def offer(site, title, believed=None, **values):
    said = completed(Offer(PageRef(site, title), title, title=title, **values))
    return describe(said, believed or Believed())


def findings(one, other, others=(), scopes=None):
    """Each signal of the direct comparisons, by name: an outcome's label, a number, or None."""
    offers = [offer(site, own) if isinstance(own, str) else own for site, own in (("a", one), ("b", other))]
    corpus = search([*offers, *others]).corpus(np.array(scopes or [0] * (2 + len(others))))
    measured = measure(DIRECT, Pairs(corpus, np.array([0]), np.array([1])))

    def read(signal, value):
        if value == MISSING:
            return None
        return signal.labels[value - 1] if isinstance(signal, Outcomes) else signal.decode(value)

    return {s.name: read(s, int(measured[s.name][0])) for comparison in DIRECT for s in comparison.signals}
