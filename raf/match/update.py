"""Scoring new offers among those that a job has compared, with what that job learnt.

Unlike in a look-up, the new offers see each other: they may be partners, or rivals.
"""

from collections.abc import Container, Sequence

import numpy as np
from msgspec.structs import replace

from raf.arrays import Indexes
from raf.match.candidates import Candidates
from raf.match.lessons import Context, Neighbours, OddsOfPairs, nearest_partners
from raf.match.matcher import Matcher, ScoredPairs, Scoring, scored_pairs
from raf.match.scoring import compare_directly, compare_in_context
from raf.match.single_pairs import SeenOffer, context_around, corpus_of, seen_offers
from raf.match.statistics import telling_words


def score_new_pairs(
    matcher: Matcher, offers: Sequence[SeenOffer], candidates: Candidates, removed: Container[int]
) -> tuple[ScoredPairs, list[SeenOffer]]:
    """`offers` are all that the candidates name, in order of number. They come back with their new partners."""
    offers = [_without(offer, removed) for offer in offers]
    numbers, corpus = np.array([offer.number for offer in offers], np.int32), corpus_of(matcher, offers)
    rows = Candidates(*(np.searchsorted(numbers, side) for side in candidates))
    corpus.telling = np.maximum(corpus.telling, telling_words(corpus.table, corpus.title_vectors, rows))
    found, before = compare_directly(corpus, *rows, matcher.model), context_around(matcher, offers)
    pairs, sites = (candidates.first[found.is_open], candidates.second[found.is_open]), corpus.table.site_hashes
    context = Context(
        matcher.lessons,
        _with_pairs(before.products, sites, OddsOfPairs(*pairs, found.product[found.is_open])),
        _with_pairs(before.models, sites, OddsOfPairs(*pairs, found.model[found.is_open])),
    )
    scored = scored_pairs(corpus, found, compare_in_context(corpus, found, context), matcher.model)
    scored = replace(scored, first=candidates.first, second=candidates.second)
    return scored, list(seen_offers(Scoring(scored, matcher, corpus, context)))


def _without(offer: SeenOffer, removed: Container[int]) -> SeenOffer:
    products, models = ([own for own in row if own[0] not in removed] for row in (offer.products, offer.models))
    return replace(offer, products=products, models=models, claims=[])


def _with_pairs(near: Neighbours, sites: Indexes, new: OddsOfPairs) -> Neighbours:
    """The same offers, which are on these `sites`, with new pairs among their partners."""
    rows, ranks = np.nonzero(near.partners >= 0)
    nodes, places = np.unique(np.concatenate([near.numbers, near.partners[rows, ranks]]), return_inverse=True)
    node_sites = np.zeros(len(nodes), np.int64)
    node_sites[places] = np.concatenate([sites, near.sites[rows, ranks]])
    own, partners = places[: len(sites)], places[len(sites) :]
    known = Candidates(np.minimum(own[rows], partners), np.maximum(own[rows], partners))
    _, once = np.unique(known.keys, return_index=True)
    first = np.concatenate([known.first[once], np.searchsorted(nodes, new.first)])
    second = np.concatenate([known.second[once], np.searchsorted(nodes, new.second)])
    odds = np.concatenate([near.odds[rows, ranks][once], new.odds])
    found = nearest_partners(node_sites, OddsOfPairs(first, second, odds))
    numbered = np.where(found.partners[own] >= 0, nodes[found.partners[own]], -1).astype(np.int32)
    return Neighbours(near.numbers, numbered, found.sites[own], found.odds[own], found.claims[own])
