"""Which of a finished job's products and models a new offer would join, under the job's constraints and cut-off."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress, islice
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from raf.arrays import Indexes, Mask
from raf.match.lookup import Scored
from raf.match.model import Level
from raf.match.sets import Tally, hashes_of, within
from raf.resolve.grouping import LEAST_REPEATS, PARTNERS_EXPECTED, doubted
from raf.resolve.matched import MatchedOffer
from raf.resolve.result import PageLink

PRODUCTS_BY_IDENTIFIER, PRODUCTS_BY_TEXT = 3, 7
"""A new offer is compared with so many products, and with `PARTNERS_EXPECTED` offers of each."""


class Option(NamedTuple):
    """A product or a model that a new offer was compared with."""

    offer: int
    """The likeliest of its offers."""
    probability: float
    """The mean over its offers."""
    obstacle: str
    """The constraint that keeps the new offer out of it, in words."""
    shares_gtin: bool = False


class FeedOffer(NamedTuple):
    """What decides whether two new offers may join one product."""

    site: str
    site_repeats: float
    """The share of its offers that the site lists twice."""
    wording: str
    gtins: frozenset[str]


class OfferGroups(Struct, frozen=True, dict=True):
    """Arrays have an entry for each offer of a partition. A group is known by one of its offers."""

    products: Indexes
    models: Indexes
    pages: Indexes
    barcodes: Tally
    """By product and GTIN, and by product and the empty text if it has any."""
    variant_groups: Tally
    """By product and `ProductGroup`, its offers that have no GTIN."""
    left_out: frozenset[int]
    """The offers that were removed, and the rows of the master that leave all offers to an earlier one."""
    min_confidence: float

    @staticmethod
    def of(
        offers: Sequence[MatchedOffer],
        products: Indexes,
        models: Indexes,
        is_removed: Mask,
        repeats: Iterable[int],
        min_confidence: float,
    ) -> "OfferGroups":
        def tally(texts: Iterable[tuple[int, str]]) -> Tally:
            found = list(texts)
            return Tally.of(within(products[[offer for offer, _ in found]], hashes_of(text for _, text in found)))

        products, models = (np.where(is_removed, np.arange(len(offers)), own) for own in (products, models))
        live = list(compress(enumerate(offers), ~is_removed))
        return OfferGroups(
            products.astype(np.int32),
            models.astype(np.int32),
            np.array([offer.page for offer in offers], np.int32),
            tally((at, gtin) for at, offer in live if offer.gtins for gtin in ("", *offer.gtins)),
            tally((at, offer.group) for at, offer in live if offer.group and not offer.gtins),
            frozenset([*repeats, *np.flatnonzero(is_removed).tolist()]),
            min_confidence,
        )

    def candidates(self, sharing: list[int], alike: list[int], without: int | None) -> list[int]:
        """From the hits of a search: the nearest offers of the nearest products, filled up with others of theirs."""
        hits: dict[int, list[int]] = {}
        wanted: dict[int, None] = {}
        for hit, most in ((sharing, PRODUCTS_BY_IDENTIFIER), (alike, PRODUCTS_BY_TEXT)):
            found = [offer for offer in hit if offer != without and offer not in self.left_out]
            products = self.products[found].tolist()
            wanted |= dict.fromkeys(islice(dict.fromkeys(products), most))
            for product, offer in zip(products, found, strict=True):
                hits.setdefault(product, []).append(offer)
        chosen: list[int] = []
        for product in wanted:
            offers = dict.fromkeys([*hits[product], *self._members(product)[: PARTNERS_EXPECTED + 1].tolist()])
            chosen += islice(
                (offer for offer in offers if offer != without and offer not in self.left_out), PARTNERS_EXPECTED
            )
        return chosen

    def options(
        self, level: Level, scored: Sequence[Scored], gtins: Sequence[str] = (), group: str = ""
    ) -> list[Option]:
        """The likeliest first. `gtins` and the `variant_group` are the new offer's, and constrain products."""
        labels, by_group = self.products if level == "product" else self.models, defaultdict(list)
        for pair in scored:
            by_group[int(labels[pair.candidate])].append(pair)
        groups, found = np.array(list(by_group), np.int64), []
        sharing = _have(self.barcodes, groups, gtins)
        obstacles = self._obstacles(groups, gtins, sharing, group)
        for (label, compared), obstacle, shares_gtin in zip(by_group.items(), obstacles, sharing.tolist(), strict=True):
            # As in a job, a shared GTIN settles the ties, unless no other pair is left to go by.
            counted = [pair for pair in compared if not (shares_gtin and pair.is_tie)] or compared
            pairs = [(getattr(pair, level), pair.candidate) for pair in counted]
            # All that a product can offer were compared. Of a model, a few pairs do not speak for many offers.
            expected = 1 if level == "product" else min(int(self._model_sizes[label]), PARTNERS_EXPECTED)
            mean = sum(own for own, _ in pairs) / max(len(pairs), expected)
            found.append(Option(max(pairs)[1], mean, obstacle, shares_gtin))
        return _likeliest_first(found)

    def among_rivals(self, offers: Sequence[FeedOffer], options: Sequence[list[Option]]) -> list[list[Option]]:
        """The products of each offer of a feed, once the surer offers have chosen theirs."""
        found, takers = list(options), defaultdict[int, list[FeedOffer]](list)
        sureness = [own.probability if (own := self.chosen(products)) else 0.0 for products in options]
        for at in sorted(range(len(offers)), key=lambda at: -sureness[at]):
            products = self.products[[own.offer for own in options[at]]].tolist()
            found[at] = _likeliest_first(
                self._after(takers[product], offers[at], own)
                for product, own in zip(products, options[at], strict=True)
            )
            if chosen := self.chosen(found[at]):
                takers[int(self.products[chosen.offer])].append(offers[at])
        return found

    def by_barcode(self, options: Sequence[Option], gtins: Sequence[str]) -> list[Option]:
        """For an offer that says nothing else. Its silence is no sign of a single item, so scores cannot choose."""
        has_it = _have(self.barcodes, self.products[[own.offer for own in options]], gtins)
        holders = list(compress(options, has_it))
        obstacle = "another product has this GTIN too" if len(holders) > 1 else ""
        return [Option(own.offer, 1 / len(holders), obstacle) for own in holders]

    def chosen(self, options: Iterable[Option]) -> Option | None:
        return next((own for own in options if own.probability >= self.min_confidence and not own.obstacle), None)

    def _after(self, takers: Sequence[FeedOffer], offer: FeedOffer, option: Option) -> Option:
        """As in a job, a product has one GTIN, and a shop seldom lists it twice unless in the same words."""
        if option.shares_gtin or option.obstacle:
            return option
        if offer.gtins and (others := [taker.gtins for taker in takers if taker.gtins]):
            if all(map(offer.gtins.isdisjoint, others)):
                return option._replace(obstacle="an offer with another GTIN has it")
            return option
        wordings = {taker.wording for taker in takers if taker.site == offer.site}
        if not wordings or offer.wording in wordings:
            return option
        probability = doubted(option.probability, max(offer.site_repeats, LEAST_REPEATS))
        is_lost = probability < self.min_confidence <= option.probability
        return option._replace(probability=probability, obstacle="another offer of this shop has it" if is_lost else "")

    def _obstacles(self, products: Indexes, gtins: Sequence[str], sharing: Mask, group: str) -> Iterator[str]:
        if gtins:
            is_other = _have(self.barcodes, products, [""]) & ~sharing
            return ("it has another GTIN" if own else "" for own in is_other)
        has_sibling = _have(self.variant_groups, products, [group])
        return ("it has another variant of this shop's" if own else "" for own in has_sibling)

    def _members(self, product: int) -> Indexes:
        order, starts = self._by_product
        return order[starts[product] : starts[product + 1]]

    @cached_property
    def _by_product(self) -> tuple[Indexes, Indexes]:
        return np.argsort(self.products, kind="stable"), np.concatenate([[0], np.bincount(self.products).cumsum()])

    @cached_property
    def _model_sizes(self) -> Indexes:
        return np.bincount(self.models)


def _likeliest_first(options: Iterable[Option]) -> list[Option]:
    return sorted(options, key=lambda option: -option.probability)


def _have(tally: Tally, products: Indexes, texts: Sequence[str]) -> Mask:
    """For each product, whether it has any of the texts."""
    keys = within(products[:, None], hashes_of(texts))
    return np.asarray(tally[keys.ravel()].reshape(keys.shape).any(axis=1))


def ids_of(link: PageLink, variant: str) -> tuple[str, str]:
    """The product and the model of one of a page's offers."""
    return next(((v.product, v.model) for v in link.variants if v.gtin == variant), (link.product, link.model))
