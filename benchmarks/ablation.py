"""The method with parts left out, or with noise put in. It runs in memory, with no store."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from raf.crawl.model import Capture
from raf.crawl.read import read_crawl
from raf.discover.identify import identify_pages
from raf.discover.loop import Discovery, LoopParts, discover
from raf.page.model import Page
from raf.page.parse import parse_capture
from raf.page.sources import Source, group_sources
from raf.page.summary import Summary, summarise
from raf.pipeline.workers import rare_garbage_collection
from raf.resolve.linkage import resolve

Labels = dict[str, str]
"""The group of each page, by the page's name."""

STAGES = (
    "Seeds alone",
    "One iteration",
    "The loop, no filter",
    "The loop with its filter",
    "With Louvain",
    "Everything",
)

FAKING_SOURCES = 0.3
FAKE_OVERLAP = 0.3
"""The worst case of Appendix A.6: the share of sources with fake identifiers, and the share of those that overlap."""


def read_sheets(crawl: Path, change: Callable[[Capture], Capture] = lambda capture: capture) -> list[Source]:
    sites: dict[str, dict[str, Summary]] = defaultdict(dict)
    with rare_garbage_collection():
        for capture in read_crawl(str(crawl)):
            if isinstance(capture, Capture) and isinstance(page := parse_capture(change(capture)), Page):
                sites[page.site][page.key] = summarise(page)
        ordered = ([pages[key] for key in sorted(pages)] for _, pages in sorted(sites.items()))
        return [source for summaries in ordered for source in group_sources(summaries)]


def ablate(sources: Sequence[Source], level: str) -> Iterator[Labels]:
    """The groups after each of `STAGES`."""

    def link(discovery: Discovery, communities: bool = False, text: bool = False) -> Labels:
        linkage = resolve(discovery, identify_pages(discovery), use_communities=communities, use_text=text)
        return {page.name: getattr(page, level) for page in linkage.pages}

    first, whole = discover(sources, parts=LoopParts(most_iterations=1)), discover(sources)
    others = {value for extractor in first.extractors for value in extractor.values} - set(first.seeds)
    yield link(replace(first, filtered=replace(first.filtered, rejected=frozenset(others))))
    yield link(first)
    yield link(discover(sources, parts=LoopParts(use_filter=False)))
    yield link(whole)
    yield link(whole, communities=True)
    yield link(whole, communities=True, text=True)


def link_with_fake_identifiers(crawl: Path) -> Labels:
    """The models of a crawl in which some sources print made-up part numbers, under a label that others use rightly."""
    counts: dict[tuple[str, str], int] = defaultdict(int)

    def fake(capture: Capture) -> Capture:
        source = "/".join(capture.url.split("/")[2:4])
        if not isinstance(capture.content, str) or random.Random(source).random() >= FAKING_SOURCES:
            return capture
        pool = "" if random.Random(capture.url).random() < FAKE_OVERLAP else source
        counts[source, pool] += 1
        value = f"ZQ{random.Random(f'{pool}/{counts[source, pool]}').randrange(10**7, 10**8)}"
        row = f"<p><span>Manufacturer Part Number:</span> <span>{value}</span></p>"
        return replace(capture, content=capture.content.replace("</body>", f"{row}</body>"))

    sources = read_sheets(crawl, fake)
    with rare_garbage_collection():
        discovery = discover(sources)
        return {page.name: page.model for page in resolve(discovery, identify_pages(discovery)).pages}
