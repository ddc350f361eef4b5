"""The pages of a job's result, each with its offers and their histories."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from raf.catalog.history.offers import OfferHistory
from raf.offers.model import Offer
from raf.pipeline.job import Job
from raf.pipeline.offers import offer_source
from raf.resolve.result import PageLink, UnexplainedLink
from raf.store.histories import histories_by_site
from raf.store.result import LinkKind, Result

_LinkWithHistories = tuple[PageLink, Sequence[OfferHistory]]


class ResultPage(NamedTuple):
    """One that shows no product has neither offers nor histories."""

    link: PageLink
    offers: Sequence[Offer] = ()
    """The main one first."""
    histories: Sequence[OfferHistory] = ()
    """Also of the variants that the page has dropped. A result of release 0.1.0 has none."""

    def ids(self, variant: str) -> tuple[str, str]:
        """An offer's product and model. A variant that linking left out, or that the page has dropped, has neither."""
        if not variant:
            return self.link.product, self.link.model
        return next(((own.product, own.model) for own in self.link.variants if own.gtin == variant), ("", ""))

    def history(self, variant: str) -> OfferHistory | None:
        return next((own for own in self.histories if own.variant == variant), None)

    def is_gone(self, variant: str) -> bool:
        return bool((history := self.history(variant)) and history.is_gone)


def result_pages(job: Job, kind: LinkKind = list[UnexplainedLink]) -> Iterator[ResultPage]:
    """`kind` says how much of a link is decoded."""
    return page_source(job, kind)(list(job.result().site_positions))


def page_source(job: Job, kind: LinkKind = list[UnexplainedLink]) -> Callable[[Sequence[str]], Iterator[ResultPage]]:
    """Gives the pages of sites that follow each other in the result."""
    result, offers = job.result(), offer_source(job)
    return lambda sites: _with_offers(_with_histories(result, sites, kind), offers(sites))


def _with_offers(pages: Iterable[_LinkWithHistories], offers: Iterable[Offer]) -> Iterator[ResultPage]:
    by_page = groupby(offers, attrgetter("ref"))
    ref, of_page = next(by_page, (None, ()))
    for link, histories in pages:
        own: list[Offer] = []
        if link.ref == ref:
            own += of_page
            ref, of_page = next(by_page, (None, ()))
        yield ResultPage(link, own, histories) if link.product else ResultPage(link)
    if ref is not None:
        raise ValueError(f"the result has no link for the offer of {ref}")


def _with_histories(result: Result, sites: Sequence[str], kind: LinkKind) -> Iterator[_LinkWithHistories]:
    by_site = groupby(result.links_of(sites, kind), lambda link: link.ref.site)
    for (_, links), (_, stored) in zip(by_site, histories_by_site(result, sites), strict=True):
        histories = {key: list(own) for key, own in groupby(stored, attrgetter("key"))}
        yield from ((link, histories.get(link.ref.key, ())) for link in links)
