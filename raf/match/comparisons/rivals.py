"""Comparisons that see a pair among its rivals, and know how much its sites share and repeat."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from raf.arrays import Floats, Indexes, Mask
from raf.match.comparisons.comparison import Comparison
from raf.match.comparisons.context import InContext
from raf.match.lessons import Neighbours
from raf.match.pairs import Pairs, first_true, lower_and_higher, only_if
from raf.match.signals import Outcomes, Scale

NO_RIVAL = -8.0
"""The log-odds of a rival that there is not."""

TWIN_ODDS = 4.0
MARKETPLACE_REPEATS = 0.4
"""Two offers of a shop are one listed twice only from these log-odds on. On a site that repeats this share of its
offers, even odds will do."""

TIE, SHOP_REPEATS = 0.25, 0.08
"""A lead below the first is none. A site that repeats less of its offers than the second lists a product once."""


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
        is_twin = outlook.agreed > TWIN_ODDS * (1 - seen.repeats(others) / MARKETPLACE_REPEATS).clip(0)[:, None]
        leads.append(_lead(odds, _best(outlook.odds, outlook.is_on_site & ~is_twin)))
    return lower_and_higher(leads)


def _crowding(seen: InContext) -> Floats:
    """By how many log-odds the other offers of the two sites lower a pair's chance, if only one of each can match."""
    pairs, near, total = seen.pairs, seen.context.products, np.zeros(len(seen.pairs))
    for offers, others in _both_ways(pairs):
        is_on_site = near.sites[offers] == pairs.table.site_hashes[others, None]
        is_rival = is_on_site & (near.partners[offers] != near.numbers[others, None])
        total += np.log1p((np.exp(near.claims[offers]) * is_rival).sum(axis=1))
    return total


def _tie(seen: InContext, lead: Floats, crowding: Floats) -> Floats:
    """Only with a rival that is not taken, and only between shops that list a product once.

    The rivals of a doubtful pair must crowd it half as much as one with its own odds would.
    """
    least = np.maximum(seen.product_odds, np.minimum(TIE, np.logaddexp(0, seen.product_odds) / 2))
    repeats = np.maximum(seen.repeats(seen.pairs.first), seen.repeats(seen.pairs.second))
    return first_true((lead < TIE) & (least < crowding) & (repeats < SHOP_REPEATS))


def _rivals(seen: InContext) -> list[Floats]:
    """A rival is a likely partner of one offer that is no likely partner of the other."""
    outlooks = list(_outlooks(seen.pairs, seen.context.models))
    leads = (_lead(seen.model_odds, _best(own.odds, own.agreed < 0)) for own in outlooks)
    support = np.maximum(*(np.minimum(own.odds, own.agreed).max(axis=1).clip(NO_RIVAL) for own in outlooks))
    on_site = np.maximum(*(_best(own.odds, own.is_on_site & (own.agreed < 0)) for own in outlooks))
    together = (np.log1p((np.exp(own.odds) * expit(-own.agreed)).sum(axis=1)) for own in outlooks)
    return [
        _tie(seen, _lead(seen.model_odds, on_site), _crowding(seen)),
        *_lead_on_site(seen, seen.model_odds, outlooks),
        *lower_and_higher(leads),
        *lower_and_higher(seen.model_odds - own for own in together),
        only_if(support > NO_RIVAL, support),
    ]


_TIED_MODEL = ("another model of that shop fits as well",)
RIVALS = Comparison(
    "rivals",
    (
        Outcomes("tie of models", _TIED_MODEL, _TIED_MODEL),
        Scale("smaller lead over the next offer of that site", -6, 4, 1),
        Scale("larger lead over the next offer of that site", -6, 4, 1),
        Scale("smaller lead over a partner that the other has not", -6, 4, 1),
        Scale("larger lead over a partner that the other has not", -6, 4, 1),
        Scale("smaller lead over all rivals together", -8, 5, 1),
        Scale("larger lead over all rivals together", -8, 5, 1),
        Scale("a partner that both have", -6, 5, 1),
    ),
    _rivals,
)


def _rival_variants(seen: InContext) -> list[Floats]:
    outlooks = list(_outlooks(seen.pairs, seen.context.products))
    leads = (_lead(seen.product_odds, _best(own.odds, own.agreed < 0)) for own in outlooks)
    crowding = _crowding(seen)
    on_site = _lead_on_site(seen, seen.product_odds, outlooks)
    tie = _tie(seen, on_site[0], crowding)
    return [tie, *on_site, lower_and_higher(leads)[0], crowding, seen.product_odds - crowding]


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


def _partners(seen: InContext) -> list[Floats]:
    """The offers of one product have the same partners."""
    shares = []
    for own in _outlooks(seen.pairs, seen.context.products):
        is_likely = own.odds > 0
        count = is_likely.sum(axis=1)
        shares.append(only_if(count > 0, (is_likely * expit(own.agreed)).sum(axis=1) / np.maximum(count, 1)))
    return [np.fmin(*shares), np.fmax(*shares)]


PARTNERS = Comparison(
    "common partners",
    (
        Scale("lower share of an offer's partners that the other has too", direction=1),
        Scale("higher share of an offer's partners that the other has too", direction=1),
    ),
    _partners,
)


def _sites(seen: InContext) -> list[Floats]:
    pairs = seen.pairs
    overlap = np.maximum(seen.overlap(pairs.first), seen.overlap(pairs.second))
    is_one_site = pairs.table.sites[pairs.first] == pairs.table.sites[pairs.second]
    repeats = lower_and_higher(map(seen.repeats, (pairs.first, pairs.second)))
    return [overlap, only_if(is_one_site, repeats[0]), repeats[1]]


SITES = Comparison(
    "sites",
    (
        Scale("share of a site that others sell too", direction=1),
        Scale("one site, and the share of its offers that it lists twice", 0, 0.6, 1),
        Scale("share of a site's offers that it lists twice", 0, 0.6),
    ),
    _sites,
)
