"""Comparing any two pages or products of a finished job, as that job would have."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from operator import attrgetter

from raf.errors import RafError
from raf.match.lookup import as_stranger
from raf.match.matcher import Matcher
from raf.match.single_pairs import SeenOffer, score_pair
from raf.offers.model import Offer
from raf.page.model import MASTER_SITE
from raf.pipeline.browse import pages_and_rows_named, pages_called
from raf.pipeline.job import Job
from raf.pipeline.learnt import LearntState
from raf.pipeline.master_file import master_offers
from raf.pipeline.offers import site_offers
from raf.resolve.partition import partition_and_number
from raf.resolve.reasons import Account, Side, account_for
from raf.resolve.result import PageLink
from raf.store.result import Result

MATCHERS_AT_HAND = 4

_product_named = re.compile(r"(?:.*/explore/\d+/products/)?(p\d{1,12})(?:[?#].*)?", re.IGNORECASE).fullmatch


class PageComparer:
    """Keep one for many pairs: it holds the matchers that it has loaded."""

    def __init__(self, job: Job) -> None:
        self._job, self._learnt = job, LearntState(job)
        self._matcher = lru_cache(MATCHERS_AT_HAND)(self._load_matcher)

    def compare(self, one: PageLink, other: PageLink) -> Account | None:
        """None if a page shows no product, or if the job was of a release that had no matcher."""
        if one.offer is None or other.offer is None or one.offer == other.offer:
            return None
        partition, offer = self._seen(min(one.offer, other.offer))
        other_partition, later = self._seen(max(one.offer, other.offer))
        later = later if partition == other_partition else as_stranger(later, offer)
        scored = score_pair(self._matcher(partition), offer, later)
        first, second = (offer, later) if one.offer < other.offer else (later, offer)
        return account_for(scored, Side(one, first.description), Side(other, second.description))

    def offer_of(self, link: PageLink) -> Offer:
        """The page's main offer, or only its title if the job kept none."""
        with suppress(RafError):
            offers = self._master_offers if link.ref.site == MASTER_SITE else site_offers(self._job, link.ref.site)
            for offer in offers[bisect_left(offers, link.ref, key=attrgetter("ref")) :][:1]:
                if offer.ref == link.ref:
                    return offer
        return Offer(link.ref, link.name, link.url, title=link.title)

    def _seen(self, offer: int) -> tuple[int, SeenOffer]:
        partition, number = partition_and_number(offer)
        return partition, self._learnt.partition(partition).offers([number])[0]

    def _load_matcher(self, partition: int) -> Matcher:
        return self._learnt.partition(partition).get("matcher", Matcher)

    @cached_property
    def _master_offers(self) -> list[Offer]:
        return master_offers(self._job)


def pages_meant(result: Result, text: str) -> list[PageLink]:
    """One page, by its name, URL or `SITE:NAME`, or else a product's pages, by its id or explorer address."""
    text = text.strip()
    site, _, name = text.partition(":")
    pages = pages_called(result, text) or [link for link in pages_and_rows_named(result, name) if link.ref.site == site]
    if len(pages) > 1:
        choices = " or ".join(f"{link.ref.site}:{text}" for link in pages[:3])
        raise RafError(f"{len(pages)} sites have a page {text}. Write {choices}.")
    if found := pages or product_meant(result, text):
        return found
    raise RafError(f"The result has no page {text}. Give its URL, its name in links.csv, or a product's id.")


def product_meant(result: Result, text: str) -> list[PageLink]:
    return result.product(named[1].lower()) if (named := _product_named(text.strip())) else []


def closest_pair(pages: Sequence[PageLink], others: Sequence[PageLink]) -> tuple[PageLink, PageLink]:
    """The likeliest pair between two products, or else any."""
    ours, theirs = ({link.ref: link for link in side} for side in (pages, others))
    pairs = [(c.probability, link.ref, c.ref) for link in pages for c in link.candidates if c.ref in theirs]
    pairs += [(c.probability, c.ref, link.ref) for link in others for c in link.candidates if c.ref in ours]
    _, page, other = max(pairs, default=(0, pages[0].ref, others[-1].ref))
    return ours[page], theirs[other]
