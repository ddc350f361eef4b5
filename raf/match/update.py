"""Scoring new offers among those that a job has compared, with what that job learnt."""

from collections.abc import Container, Sequence

import numpy as np
from msgspec.structs import replace

from raf.arrays import Indexes
from raf.match.candidates import Candidates
from raf.match.corpus import Corpus
from raf.match.lessons import Context, Neighbours, OddsOfPairs, nearest_partners
from raf.match.matcher import Matcher, ScoredPairs, Scoring, scored_pairs
from raf.match.scoring import FirstPass, compare_directly, compare_in_context, further_candidates
from raf.match.siblings import telling_words
from raf.match.single_pairs import SeenOffer, context_around, corpus_of, seen_offers


def score_new_pairs(
    matcher: Matcher,
    old: Sequence[SeenOffer],
    new: Sequence[SeenOffer],
    candidates: Candidates,
    removed: Container[int],
) -> tuple[ScoredPairs, list[SeenOffer]]:
    """The offers are all that the candidates name, in order of number. They come back with their new partners."""
    offers = [*old, *new]
    numbers = np.array([offer.number for offer in offers], np.int32)
    rows = Candidates(*(np.searchsorted(numbers, side) for side in candidates))
    corpus = corpus_with_new(matcher, offers, rows)
    found = compare_directly(corpus, *rows, matcher.model)
    first, second = further_candidates(corpus, found)
    has_new = second >= len(old)
    found = FirstPass.join([found, compare_directly(corpus, first[has_new], second[has_new], matcher.model)])
    context = partners_with_new(matcher, offers, corpus, found, removed)
    scored = scored_pairs(corpus, found, compare_in_context(corpus, found, context), matcher.model)
    scored = replace(scored, first=numbers[found.first], second=numbers[found.second])
    return scored, list(seen_offers(Scoring(scored, matcher, corpus, context)))


def corpus_with_new(matcher: Matcher, offers: Sequence[SeenOffer], new_pairs: Candidates) -> Corpus:
    """With the words that tell the offers of new pairs from their siblings."""
    corpus = corpus_of(matcher, offers)
    corpus.telling = np.maximum(corpus.telling, telling_words(corpus.table, corpus.title_vectors, new_pairs))
    return corpus


def partners_with_new(
    matcher: Matcher, offers: Sequence[SeenOffer], corpus: Corpus, found: FirstPass, removed: Container[int]
) -> Context:
    """Each offer's partners: those that it had and that are not `removed`, and those that were `found` now."""
    before = context_around(matcher, [_without(offer, removed) for offer in offers])
    numbers, sites = before.products.numbers, corpus.table.site_hashes
    products, models = (OddsOfPairs(numbers[one], numbers[other], odds) for one, other, odds in found.open_odds())
    return Context(
        matcher.lessons, _with_pairs(before.products, sites, products), _with_pairs(before.models, sites, models)
    )


def _without(offer: SeenOffer, removed: Container[int]) -> SeenOffer:
    rows = ((), ()) if offer.number in removed else (offer.products, offer.models)
    products, models = ([own for own in row if own[0] not in removed] for row in rows)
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
