"""What the first pass teaches about a crawl: how its shops word one product, and who each offer's rivals are."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct
from scipy.special import expit

from raf.arrays import Floats, Indexes, Mask, blocks, ranks
from raf.match.comparisons.copies import share_specific_code, wording
from raf.match.comparisons.fields import price_gap
from raf.match.corpus import Corpus
from raf.match.field_values import seek_values
from raf.match.lots import lots
from raf.match.pairs import Pairs
from raf.match.sets import Members, Tally, within

CONFIDENT, UNLIKELY = 0.6, 0.2
"""Pairs show what matches are like from the first probability on, and what others are like below the second."""

REPEATED = 1.5
"""The log-odds from which two offers of one site may be one product listed twice."""

CLAIM_ROUNDS = 5

NEIGHBOURS = 12
"""Partners that are kept of each offer."""

USUAL_PRICE_GAP, PRICE_PAIRS = 0.2, 10
"""What is assumed of prices until a community's own pairs say otherwise, and how many pairs that counts as."""

USUAL_REPEATS, ASSUMED_OFFERS = 0.05, 10
"""What is assumed of a site counts as so many of its offers."""


class Rate(Struct, frozen=True):
    """By key, how often something held of the times that it could have."""

    held: Tally
    failed: Tally

    @staticmethod
    def of(held: list[tuple[Indexes, Floats]], failed: list[tuple[Indexes, Floats]]) -> "Rate":
        return Rate(*(Tally.of(*map(np.concatenate, zip(*parts, strict=True))) for parts in (held, failed)))

    def plus(self, other: "Rate") -> "Rate":
        return Rate(self.held.plus(other.held), self.failed.plus(other.failed))

    def share(self, keys: Indexes, usual: float, own_failure: Floats | float = 0.0) -> Floats:
        """Without the failure of the pair that asks, which would otherwise vouch for itself."""
        held, failed = self.held[keys], np.maximum(0, self.failed[keys] - own_failure)
        return np.asarray((held + usual) / (held + failed + 1))


class Neighbours(Struct, frozen=True):
    """A row for each offer with its likeliest partners, the likeliest first. -1 fills a row."""

    numbers: Indexes
    """Of the offers themselves, in their collection."""
    partners: Indexes
    sites: Indexes
    odds: Floats
    claims: Floats
    """The odds, less the partner's other choices on the offer's site. One that is taken is no rival."""


class Lessons(Struct, frozen=True):
    words: Rate
    """By community, whether the other offer of a confident pair has the word too."""
    fields: Rate
    """By community and name, whether the values agree."""
    values: Rate
    chance_values: Rate
    """By field, whether the other offer has its value, in confident and in unlikely pairs."""
    matched: Tally
    """By site, its offers that have a confident partner on another."""
    repeated: Tally
    """By site, the share of its offers that it seems to list twice."""
    price_gaps: Rate
    """By community: the sum of the confident pairs' gaps, and their number."""

    def repeats(self, sites: Indexes) -> Floats:
        """The share of its offers that each of these sites lists twice."""
        shares = self.repeated[sites]
        return np.where(shares > 0, shares, USUAL_REPEATS)


def site_share(counts: Floats, totals: Floats, assumed: float) -> Floats:
    return (counts + assumed * ASSUMED_OFFERS) / (totals + ASSUMED_OFFERS)


class Context(Struct, frozen=True):
    """All that the second pass knows of the collection."""

    lessons: Lessons
    products: Neighbours
    models: Neighbours


class OddsOfPairs(NamedTuple):
    first: Indexes
    second: Indexes
    odds: Floats


def learn_lessons(corpus: Corpus, products: OddsOfPairs, models: OddsOfPairs) -> Lessons:
    """From the first pass's log-odds of the same pairs at the two levels."""
    sites, chances = corpus.table.site_hashes, expit(models.odds)
    is_across = sites[models.first] != sites[models.second]
    is_confident = (chances >= CONFIDENT) & is_across
    matched = np.union1d(models.first[is_confident], models.second[is_confident])
    parts = _voters(corpus, models, is_confident, chances)
    unlikely = _voters(corpus, models, is_across & (chances < UNLIKELY), np.ones(len(chances)))
    return Lessons(
        words=_word_rates(corpus, parts),
        fields=_field_rates(corpus, parts),
        values=_value_rates(parts),
        chance_values=_value_rates(unlikely),
        matched=Tally.of(sites[matched]),
        repeated=_repeat_shares(corpus, products, matched),
        price_gaps=_price_gaps(corpus, parts),
    )


def nearest_partners(sites: Indexes, judged: OddsOfPairs) -> Neighbours:
    """`sites` has the hash of each offer's."""
    offers, partners = np.concatenate([judged.first, judged.second]), np.concatenate([judged.second, judged.first])
    odds, size = np.tile(judged.odds, 2), len(sites)
    places = ranks(offers, -odds, partners)
    kept = places < NEIGHBOURS
    cells = offers[kept], places[kept]
    rows, scores = np.full((size, NEIGHBOURS), -1, np.int32), np.full((size, NEIGHBOURS), -np.inf, np.float32)
    rows[cells], scores[cells] = partners[kept], odds[kept]
    claims = scores.copy()
    claims[cells] = _claims(offers, sites[partners], odds)[kept]
    return Neighbours(np.arange(size), rows, sites[rows].astype(np.int32), scores, claims)


def _claims(offers: Indexes, partner_sites: Indexes, odds: Floats) -> Floats:
    """Belief propagation, as if each offer had at most one match on each site. Each pair comes twice, in two halves."""
    _, choices = np.unique(within(offers, partner_sites), return_inverse=True)
    claims = weights = np.exp(odds.clip(max=10), dtype=float)
    for _ in range(CLAIM_ROUNDS):
        others = (np.bincount(choices, claims)[choices] - claims).clip(0)
        claims = weights / (1 + np.roll(others, len(odds) // 2))
    return np.asarray(np.log(claims))


def _repeat_shares(corpus: Corpus, products: OddsOfPairs, matched: Indexes) -> Tally:
    """A likely pair within a site may be two siblings, so a repeat needs a further sign. The higher share counts.

    One sign is one wording or a specific code. The other is to be as likely as any pair with another site, which only
    the `matched` offers can show.
    """
    sites, titles = corpus.table.site_hashes, corpus.table.labels(wording)
    first, second, odds = products
    is_across, best = sites[first] != sites[second], np.full((2, len(sites)), -np.inf, np.float32)
    for offers in (first, second):
        np.maximum.at(best, (is_across.astype(np.intp), offers), odds)
    twins = matched[best[0, matched] >= np.maximum(REPEATED, best[1, matched])]
    is_likely = ~is_across & (odds >= REPEATED)
    likely = Pairs(corpus, first[is_likely], second[is_likely])
    is_again = (titles[likely.first] == titles[likely.second]) | share_specific_code(likely)
    copies, own = np.union1d(likely.first[is_again], likely.second[is_again]), np.unique(sites)
    counted = (twins, Tally.of(sites[matched])), (copies, corpus.statistics.words.site_sizes)
    shares = (site_share(Tally.of(sites[offers])[own], totals[own], USUAL_REPEATS) for offers, totals in counted)
    return Tally(own, np.maximum(*shares))


def field_keys(corpus: Corpus, fields: Members) -> Indexes:
    names = corpus.table.field_names
    return within(corpus.table.scopes[names.offers[fields.entries]], names.hashes[fields.entries])


def _voters(corpus: Corpus, judged: OddsOfPairs, is_wanted: Mask, votes: Floats) -> list[tuple[Pairs, Floats]]:
    """Some of the wanted pairs, drawn by lot, so that a product with many offers has no more votes than offers."""
    keys, places = corpus.table.keys, np.flatnonzero(is_wanted)
    places = places[np.argsort(lots(keys[judged.first[places]], keys[judged.second[places]]), kind="stable")]
    ends = np.column_stack([judged.first[places], judged.second[places]]).ravel()
    places = np.unique(places[np.unique(ends, return_index=True)[1] // 2])
    parts = (places[block] for block in blocks(len(places)))
    return [(Pairs(corpus, judged.first[own], judged.second[own]), votes[own]) for own in parts]


def _word_rates(corpus: Corpus, parts: list[tuple[Pairs, Floats]]) -> Rate:
    held, failed = [], []
    for pairs, votes in parts:
        for side in pairs.sides:
            found = side.shared.plus(side.alike).plus(side.in_fields)
            held.append((corpus.scoped_words[found.entries], votes[found.pairs]))
            failed.append((corpus.scoped_words[side.missing.entries], votes[side.missing.pairs]))
    return Rate.of(held, failed)


def _field_rates(corpus: Corpus, parts: list[tuple[Pairs, Floats]]) -> Rate:
    held, failed = [], []
    for pairs, votes in parts:
        same, different = pairs.fields
        held.append((field_keys(corpus, same), votes[same.pairs]))
        failed.append((field_keys(corpus, different), votes[different.pairs]))
    return Rate.of(held, failed)


def _value_rates(parts: list[tuple[Pairs, Floats]]) -> Rate:
    held, failed = [], []
    for pairs, votes in parts:
        for fields, keys, is_found in seek_values(pairs):
            held.append((keys[is_found], votes[fields.pairs[is_found]]))
            failed.append((keys[~is_found], votes[fields.pairs[~is_found]]))
    return Rate.of(held, failed)


def _price_gaps(corpus: Corpus, parts: list[tuple[Pairs, Floats]]) -> Rate:
    sums, counts = [], []
    for pairs, votes in parts:
        gaps, scopes = price_gap(pairs), corpus.table.scopes[pairs.first]
        sums.append((scopes, votes * np.nan_to_num(gaps)))
        counts.append((scopes, votes * ~np.isnan(gaps)))
    return Rate.of(sums, counts)
