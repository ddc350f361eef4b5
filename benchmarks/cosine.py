"""The baseline: the cosine of the titles' character 3-grams, for pages that are each other's nearest on their sites."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components
from sparse_dot_topn import sp_matmul_topn

from benchmarks.sets import Labels
from raf.arrays import incidence, numbered
from raf.match.sets import Sets
from raf.offers.model import Offer

CUT_OFFS = 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9

COMMONEST = 0.1
"""3-grams in more than this share of the titles weigh next to nothing, and would take most of the time."""


def link_by_cosine(offers: Sequence[Offer]) -> Iterator[Labels]:
    """The groups at each of the `CUT_OFFS`."""
    titles = [" ".join(offer.title.lower().split()) for offer in offers]
    grams = Sets([dict.fromkeys(title[at : at + 3] for at in range(len(title) - 2)) for title in titles])
    shares = np.bincount(grams.columns)[grams.columns] / len(offers)
    vectors = csr_matrix(grams.unit_vectors(-np.log(shares) * (shares <= max(COMMONEST, 100 / len(offers)))))
    vectors.eliminate_zeros()
    sites, found = numbered(offer.ref.site for offer in offers), []
    for site in np.unique(sites):
        members = np.flatnonzero(sites == site)
        nearest = sp_matmul_topn(vectors, vectors[members].T.tocsr(), 1, CUT_OFFS[0]).tocoo()
        found.append((nearest.row, members[nearest.col], nearest.data))
    first, second, cosines = map(np.concatenate, zip(*found, strict=True))
    for cut_off in CUT_OFFS:
        near = incidence(first[cosines >= cut_off], second[cosines >= cut_off], (len(offers), len(offers)))
        groups = connected_components(near.multiply(near.T), directed=False)[1]
        yield {offer.name: str(group) for offer, group in zip(offers, groups, strict=True)}
