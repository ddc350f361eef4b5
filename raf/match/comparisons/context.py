"""The comparisons of the second pass, which see a pair among its rivals and know how the crawl's shops write."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from raf.arrays import Floats, Indexes, Mask
from raf.match.comparisons.comparison import Comparison
from raf.match.comparisons.fields import price_gap
from raf.match.lessons import (
    CONFIDENT,
    PRICE_PAIRS,
    USUAL_PRICE_GAP,
    Context,
    Lessons,
    Neighbours,
    field_keys,
    site_share,
)
from raf.match.pairs import Pairs, first_true, lower_and_higher, only_if
from raf.match.signals import Outcomes, Scale

USUAL_AGREEMENT = 0.6
"""What is assumed of a word or a field that no confident pair has."""

NO_RIVAL = -8.0
"""The log-odds of a rival that there is not."""

TWIN_ODDS = 4.0
MARKETPLACE_REPEATS = 0.4
"""Two offers of a shop are one listed twice only from these log-odds on. On a site that repeats this share of its
offers, even odds will do."""

TIE, SHOP_REPEATS = 0.25, 0.08
"""A lead below the first is none. A site that repeats less of its offers than the second lists a product once."""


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


def _learnt_words(seen: InContext) -> list[Floats]:
    corpus, highest, totals = seen.pairs.corpus, [], []
    for side in seen.pairs.sides:
        keys = corpus.scoped_words[side.missing.entries]
        kept = seen.lessons.words.share(keys, USUAL_AGREEMENT, seen.own_vote[side.missing.pairs])
        highest.append(side.missing.max(kept))
        totals.append(side.missing.sum(-np.log1p(-kept)))
    return list(map(seen.pairs.if_titled, (*lower_and_higher(highest), *lower_and_higher(totals))))


LEARNT_WORDS = Comparison(
    "words that shops keep",
    (
        Scale("each lacks a word that matches keep", direction=-1),
        Scale("one lacks a word that matches keep", direction=-1),
        Scale("lower surprise at the words lacked", 0, 8, -1),
        Scale("higher surprise at the words lacked", 0, 16, -1),
    ),
    _learnt_words,
)


def _learnt_fields(seen: InContext) -> list[Floats]:
    same, different = seen.pairs.fields
    keys = field_keys(seen.pairs.corpus, different)
    kept = seen.lessons.fields.share(keys, USUAL_AGREEMENT, seen.own_vote[different.pairs])
    return [only_if(same.count() + different.count() > 0, different.max(kept))]


LEARNT_FIELDS = Comparison(
    "fields that shops agree on", (Scale("they differ in a field that matches agree in", direction=-1),), _learnt_fields
)


def _learnt_prices(seen: InContext) -> list[Floats]:
    gaps, scopes = seen.lessons.price_gaps, seen.pairs.table.scopes[seen.pairs.first]
    usual = (gaps.held[scopes] + PRICE_PAIRS * USUAL_PRICE_GAP) / (gaps.failed[scopes] + PRICE_PAIRS)
    return [price_gap(seen.pairs) / usual]


LEARNT_PRICES = Comparison(
    "usual price gap", (Scale("price gap over that of the crawl's matches", 0, 8, -1),), _learnt_prices
)


class _Outlook(NamedTuple):
    """The other partners of one offer of each pair: a row for each pair, and a column for each partner."""

    odds: Floats
    agreed: Floats
    """The log-odds of each partner with the pair's other offer."""
    is_on_site: Mask
    """Whether it is on the other offer's site."""


def _both_ways(pairs: Pairs) -> tuple[tuple[Indexes, Indexes], ...]:
    return (pairs.first, pairs.second), (pairs.second, pairs.first)


def _outlooks(pairs: Pairs, near: Neighbours) -> Iterator[_Outlook]:
    for offers, others in _both_ways(pairs):
        partners, theirs, their_odds = near.partners[offers], near.partners[others], near.odds[others]
        # A partner that the other's row has no room for may be as likely as the row's last.
        agreed = np.repeat(their_odds[:, -1:], partners.shape[1], axis=1)
        for column in range(partners.shape[1]):
            np.copyto(agreed, their_odds[:, column, None], where=partners == theirs[:, column, None])
        odds = np.where(partners == near.numbers[others, None], -np.inf, near.odds[offers])
        yield _Outlook(odds, agreed, near.sites[offers] == pairs.table.site_hashes[others, None])


def _best(odds: Floats, is_counted: Mask) -> Floats:
    return np.asarray(np.where(is_counted, odds, NO_RIVAL).max(axis=1).clip(NO_RIVAL))


def _lead(odds: Floats, rival: Floats) -> Floats:
    """A pair with no rival has all the lead that there is."""
    return np.where(rival > NO_RIVAL, odds - rival, np.inf)


def _lead_on_site(seen: InContext, odds: Floats, outlooks: Sequence[_Outlook]) -> tuple[Floats, Floats]:
    """A shop lists a product once, so of its offers only the likeliest can match. On a marketplace that is less so."""
    leads = []
    for outlook, others in zip(outlooks, (seen.pairs.second, seen.pairs.first), strict=True):
        is_twin = outlook.agreed > TWIN_ODDS * (1 - _repeats(seen, others) / MARKETPLACE_REPEATS).clip(0)[:, None]
        leads.append(_lead(odds, _best(outlook.odds, outlook.is_on_site & ~is_twin)))
    return lower_and_higher(leads)


def _rivals(seen: InContext) -> list[Floats]:
    """A rival is a likely partner of one offer that is no likely partner of the other."""
    outlooks = list(_outlooks(seen.pairs, seen.context.models))
    leads = (_lead(seen.model_odds, _best(own.odds, own.agreed < 0)) for own in outlooks)
    support = np.maximum(*(np.minimum(own.odds, own.agreed).max(axis=1).clip(NO_RIVAL) for own in outlooks))
    return [
        *_lead_on_site(seen, seen.model_odds, outlooks),
        *lower_and_higher(leads),
        only_if(support > NO_RIVAL, support),
    ]


RIVALS = Comparison(
    "rivals",
    (
        Scale("smaller lead over the next offer of that site", -6, 4, 1),
        Scale("larger lead over the next offer of that site", -6, 4, 1),
        Scale("smaller lead over a partner that the other has not", -6, 4, 1),
        Scale("larger lead over a partner that the other has not", -6, 4, 1),
        Scale("a partner that both have", -6, 5, 1),
    ),
    _rivals,
)


def _rival_variants(seen: InContext) -> list[Floats]:
    outlooks = list(_outlooks(seen.pairs, seen.context.products))
    leads = (_lead(seen.product_odds, _best(own.odds, own.agreed < 0)) for own in outlooks)
    crowding = np.add(*(_crowding(seen, offers, others) for offers, others in _both_ways(seen.pairs)))
    on_site = _lead_on_site(seen, seen.product_odds, outlooks)
    repeats = np.maximum(*(_repeats(seen, offers) for offers in (seen.pairs.first, seen.pairs.second)))
    is_tied = (on_site[0] < TIE) & (seen.product_odds < crowding) & (repeats < SHOP_REPEATS)
    return [first_true(is_tied), *on_site, lower_and_higher(leads)[0], crowding, seen.product_odds - crowding]


def _crowding(seen: InContext, offers: Indexes, others: Indexes) -> Floats:
    """By how many log-odds the other offers of the partner's site lower its chance, if only one of them can match."""
    near = seen.context.products
    is_rival = (near.sites[offers] == seen.pairs.table.site_hashes[others, None]) & (
        near.partners[offers] != near.numbers[others, None]
    )
    return np.asarray(np.log1p((np.exp(near.claims[offers]) * is_rival).sum(axis=1)))


_TIED = ("another offer of that shop fits as well",)
RIVAL_VARIANTS = Comparison(
    "rival variants",
    (
        Outcomes("tie", _TIED, _TIED, is_of_variants=True),
        Scale("smaller lead over the next variant of that site", -6, 4, 1),
        Scale("larger lead over the next variant of that site", -6, 4, 1),
        Scale("lead over a variant that the other has not", -6, 4, 1),
        Scale("claims of other offers of the two sites", 0, 10, -1),
        Scale("log-odds if each site lists a product once", -10, 6, 1),
    ),
    _rival_variants,
)


def _repeats(seen: InContext, offers: Indexes) -> Floats:
    return seen.lessons.repeats(seen.pairs.table.site_hashes[offers])


def _overlap(seen: InContext, offers: Indexes) -> Floats:
    sites = seen.pairs.table.site_hashes[offers]
    return site_share(seen.lessons.matched[sites], seen.pairs.corpus.statistics.words.site_sizes[sites], 0.5)


def _sites(seen: InContext) -> list[Floats]:
    pairs = seen.pairs
    matched = (_overlap(seen, offers) for offers in (pairs.first, pairs.second))
    is_one_site = pairs.table.sites[pairs.first] == pairs.table.sites[pairs.second]
    repeats = lower_and_higher(_repeats(seen, offers) for offers in (pairs.first, pairs.second))
    return [lower_and_higher(matched)[1], only_if(is_one_site, repeats[0]), repeats[1]]


SITES = Comparison(
    "sites",
    (
        Scale("share of a site that others sell too", direction=1),
        Scale("one site, and the share of its offers that it lists twice", 0, 0.6, 1),
        Scale("share of a site's offers that it lists twice", 0, 0.6),
    ),
    _sites,
)
