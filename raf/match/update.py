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
from raf.match.scoring import FirstPass, compare_directly, compare_in_context, further_candidates
from raf.match.single_pairs import SeenOffer, context_around, corpus_of, seen_offers
from raf.match.statistics import telling_words


def score_new_pairs(
    matcher: Matcher,
    old: Sequence[SeenOffer],
    new: Sequence[SeenOffer],
    candidates: Candidates,
    removed: Container[int],
) -> tuple[ScoredPairs, list[SeenOffer]]:
    """The offers are all that the candidates name, in order of number. They come back with their new partners."""
    offers = [*(_without(offer, removed) for offer in old), *new]
    numbers, corpus = np.array([offer.number for offer in offers], np.int32), corpus_of(matcher, offers)
    rows = Candidates(*(np.searchsorted(numbers, side) for side in candidates))
    corpus.telling = np.maximum(corpus.telling, telling_words(corpus.table, corpus.title_vectors, rows))
    found = compare_directly(corpus, *rows, matcher.model)
    first, second = further_candidates(corpus, found)
    has_new = second >= len(old)
    found = FirstPass.join([found, compare_directly(corpus, first[has_new], second[has_new], matcher.model)])

    pairs = numbers[found.first[found.is_open]], numbers[found.second[found.is_open]]
    before, sites = context_around(matcher, offers), corpus.table.site_hashes
    context = Context(
        matcher.lessons,
        _with_pairs(before.products, sites, OddsOfPairs(*pairs, found.product[found.is_open])),
        _with_pairs(before.models, sites, OddsOfPairs(*pairs, found.model[found.is_open])),
    )
    scored = scored_pairs(corpus, found, compare_in_context(corpus, found, context), matcher.model)
    scored = replace(scored, first=numbers[found.first], second=numbers[found.second])
    return scored, list(seen_offers(Scoring(scored, matcher, corpus, context)))


def _without(offer: SeenOffer, removed: Container[int]) -> SeenOffer:
    products, models = ([own for own in row if own[0] not in removed] for row in (offer.products, offer.models))
    return replace(offer, products=products, models=models, claims=[])


def _with_pairs(near: Neighbours, sites: Indexes, new: OddsOfPairs) -> Neighbours:
    """The same offers, which are on these `sites`, with new pairs among their partners.

    It ranks all anew, in a small graph whose nodes are the offers and their old partners.
    """
    is_filled = near.partners >= 0
    nodes = np.union1d(near.numbers, near.partners[is_filled])
    own, node_sites = np.searchsorted(nodes, near.numbers), np.zeros(len(nodes), np.int64)
    node_sites[np.searchsorted(nodes, near.partners[is_filled])] = near.sites[is_filled]
    node_sites[own] = sites
    old = _pairs_of(near)
    first, second = (np.searchsorted(nodes, np.concatenate(side)) for side in zip(old[:2], new[:2], strict=True))
    found = nearest_partners(node_sites, OddsOfPairs(first, second, np.concatenate([old.odds, new.odds])))
    partners = np.where(found.partners[own] >= 0, nodes[found.partners[own]], -1).astype(np.int32)
    return Neighbours(near.numbers, partners, found.sites[own], found.odds[own], found.claims[own])


def _pairs_of(near: Neighbours) -> OddsOfPairs:
    """Each once, though both its offers may list it."""
    rows, ranks = np.nonzero(near.partners >= 0)
    one, other = near.numbers[rows], near.partners[rows, ranks]
    pairs = Candidates(np.minimum(one, other), np.maximum(one, other))
    _, once = np.unique(pairs.keys, return_index=True)
    return OddsOfPairs(pairs.first[once], pairs.second[once], near.odds[rows, ranks][once])
