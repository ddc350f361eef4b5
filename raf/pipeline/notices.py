"""What a user must be told about a job: why it found nothing, or that it may have missed much."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from raf.catalog.master import MasterCounts
from raf.crawl.files import Root
from raf.crawl.model import Skip
from raf.crawl.reasons import HARMLESS
from raf.store.model import IngestCounts, Request, ResultCounts
from raf.text import printable

LARGE_SHARE_LOST = 0.05
"""Of entries that may have been pages. Sound crawls lose far fewer."""

LARGE_SHARE_SKIPPED = 0.5
"""Of all entries. Images, redirects and error pages are usual, but where they are most of a crawl it may be blocked."""

EXAMPLES_PER_REASON = 2
SITES_NAMED = 5


def by_reason(skipped: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in skipped.items())


def explain_no_pages(request: Request, reading: IngestCounts, skips: Iterable[Skip]) -> str:
    if not request.crawls:
        return "Nothing to link: the collection has no pages, and no crawl was named"
    crawls = ", ".join(Root(crawl).shown for crawl in request.crawls)
    example = min(skips, key=lambda skip: skip.reason in HARMLESS, default=None)
    if example is None:
        return f"Nothing to link: {crawls} is empty. RAF reads HTML files, WARC files and feeds"
    cause = printable(f"{example.where}: {example.detail or example.reason}", 300)
    return f"Nothing to link: no pages in {crawls}. Skipped {by_reason(reading.skipped)}, such as {cause}"


def lost_entries(skips: Iterable[Skip]) -> Iterator[str]:
    """The first few skips of each reason that can cost pages. One damaged file may have held thousands."""
    shown: Counter[str] = Counter()
    for skip in skips:
        shown[skip.reason] += 1
        if skip.reason not in HARMLESS and shown[skip.reason] <= EXAMPLES_PER_REASON:
            yield printable(f"Skipped {skip.where} ({skip.reason}){': ' if skip.detail else ''}{skip.detail}", 500)


def warnings(
    request: Request, reading: IngestCounts, counts: ResultCounts, has_identifiers: bool, *, has_master: bool = False
) -> Iterator[str]:
    skipped = sum(reading.skipped.values())
    lost = sum(count for reason, count in reading.skipped.items() if reason not in HARMLESS)
    if lost > LARGE_SHARE_LOST * (reading.entries + lost) or skipped > LARGE_SHARE_SKIPPED * (
        reading.entries + skipped
    ):
        share = skipped / (reading.entries + skipped)
        yield f"{share:.0%} of the entries were skipped ({by_reason(reading.skipped)}). skipped.csv lists them."
    if reading.blocked:
        sites, more = ", ".join(reading.blocked[:SITES_NAMED]), len(reading.blocked) - SITES_NAMED
        sites += f" and {more:,} more sites" if more > 0 else ""
        yield f"The crawl seems blocked at {sites}: most answers are block pages or errors. Any earlier captures count."
    if request.crawls and not reading.entries:
        yield "The crawls that were named hold no pages. The result is that of the earlier crawls."
    if not counts.linked_pages and not (has_master and counts.sites == 1):
        yield f"Nothing was linked: {_why_no_links(counts, has_identifiers)}."


def master_warnings(counts: MasterCounts, *, is_new: bool) -> Iterator[str]:
    if not counts.matched_offers:
        yield "No offer matches a row of the master. Check that its title and GTIN columns were read as such."
    if counts.duplicates and is_new:
        yield f"Suspected duplicates in the master: {counts.duplicates:,}. master_duplicates.csv lists them."


def _why_no_links(counts: ResultCounts, has_identifiers: bool) -> str:
    if not counts.pages:
        return "the collection has no pages left"
    if counts.sites == 1:
        return (
            "all pages are of one site, and links need at least two. "
            "In a folder of HTML each site needs a subfolder, and in a feed a `site` or `url` field"
        )
    if not counts.product_pages:
        return "no page shows a single product. They look like listings, error pages or articles"
    if has_identifiers:
        return "identifiers were found, but no two sites share one. The sites may sell different products"
    return (
        "no identifier repeats across sites, and no two offers are alike enough. "
        "candidates.csv has the nearest. If these shops print identifiers, give some with --seeds"
    )
