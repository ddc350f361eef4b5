"""Reading a record or a page that no job has seen, with what the last job learnt."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from functools import lru_cache, partial
from typing import NamedTuple, cast

import msgspec

from raf.crawl import reasons
from raf.crawl.entry import CrawlEntry
from raf.crawl.feeds.feed import FeedRow, read_feed
from raf.crawl.feeds.fields import Record
from raf.crawl.feeds.json_text import load_value
from raf.crawl.limits import check_page_size
from raf.crawl.model import Capture, Skip
from raf.crawl.reasons import Refused
from raf.discover.identified import IdentifiedPage
from raf.discover.new_page import identify_page
from raf.match.description import Description
from raf.offers.model import Offer
from raf.offers.reading import page_offers
from raf.offers.wrappers import Sampled, learn_wrappers
from raf.page.model import Page
from raf.page.parse import parse_capture
from raf.page.summary import summarise
from raf.pipeline.columns import rules_in_force
from raf.pipeline.job import Job
from raf.pipeline.learnt import LearntState
from raf.pipeline.lookup_partitions import KeptPartitions, LoadedPartition
from raf.pipeline.offers import site_wrappers
from raf.resolve.identified_offers import describe_offer

NEW_SITE = "(new)"
"""Of an offer that names no site."""

SITES_AT_HAND = 256
WRAPPERS_TRIED = 4
"""A site with more different ones has pages made one by one."""

NO_PRODUCT = "no product"


class NewOffer(NamedTuple):
    page: IdentifiedPage
    offer: Offer
    description: Description
    partition: LoadedPartition

    @property
    def is_bare_barcode(self) -> bool:
        """Whether a GTIN is all that tells its goods from others of their brand, as in a price list."""
        said = self.description
        details = said.words, said.pack_count, said.net_quantity, said.colours, said.size
        return bool(said.believed.gtins) and not any(details)


class OfferReader:
    def __init__(self, job: Job) -> None:
        self._knowledge, self.rules = LearntState(job).knowledge(), rules_in_force(job.collection)
        self._partitions = KeptPartitions(LearntState(job))
        self._wrappers = lru_cache(SITES_AT_HAND)(partial(site_wrappers, job))

    def captures(self, record: Mapping[str, object], where: str) -> Iterator[Capture | Skip]:
        """As of a line of a feed: several if it lists variants."""
        try:
            row = FeedRow(where, _as_in_json(record))
        except Refused as refusal:
            return iter([refusal.at(where)])
        entry = CrawlEntry("", where, NEW_SITE, column_rules=self.rules, default_site=NEW_SITE)
        return read_feed(lambda _span: iter([row]), entry)

    def offers(self, capture: Capture) -> list[NewOffer] | Skip:
        """The main offer first."""
        if isinstance(page := parse_capture(capture), Skip):
            return page
        identified = identify_page(self._knowledge, summarise(page))
        if not identified.is_product:
            return Skip(NO_PRODUCT, capture.where, "it looks like a listing or an error page")
        found, ruled_out = self._read(page, identified.page.title), self._knowledge.rules.ruled_out
        identified = (partition := self._partitions.partition_for(identified, found)).aliases.complete(identified)
        new = [
            NewOffer(identified, offer, describe_offer(identified, offer, {}, ruled_out), partition) for offer in found
        ]
        if not (new[0].description.words or new[0].description.fields or identified.identifiers):
            return Skip(NO_PRODUCT, capture.where, "it has no title, identifier or specification")
        return new

    def _read(self, page: Page, title: str) -> list[Offer]:
        """With those of its site's wrappers that find most in it. Of a new site, it teaches its own."""
        known = self._wrappers(page.site)[:WRAPPERS_TRIED] if page.site in self._knowledge.sites else []
        today = datetime.now(UTC).date()
        readings = (page_offers(page, title, own, today) for own in known or [learn_wrappers([Sampled(page, title)])])
        return max(readings, key=lambda found: (found[0].price is not None, len(found[0].specifications)))


def _as_in_json(record: object) -> Record:
    """A caller in Python may pass dates, decimals or NaN."""
    if not isinstance(record, Mapping):
        raise Refused(reasons.BAD_RECORD, "it is no object with fields")
    try:
        data = msgspec.json.encode(dict(record), enc_hook=str)
    except (TypeError, ValueError, RecursionError) as error:
        raise Refused(reasons.BAD_RECORD, str(error)) from error
    check_page_size(len(data))
    return cast(Record, load_value(data.decode()))
