"""Telling a folder of several shops' feeds, as `kitchen/alder.csv` is in, from one shop's: `alder/kettles.csv`.

The paths look alike, so the records decide.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import islice

from raf.crawl.listing import ListedFile
from raf.crawl.model import Capture
from raf.crawl.samples import SAMPLE_FEEDS, Sample, has_rivals, sample_of_records

ReadTops = Callable[[Iterable[ListedFile]], Iterable[tuple[ListedFile, list[Capture]]]]


def shops_in_shared_folders(feeds: Iterable[ListedFile], read_tops: ReadTops) -> set[str]:
    """The names that stand for a site, although that of a folder above them could."""
    folders: defaultdict[str, dict[str, ListedFile]] = defaultdict(dict)
    for feed in feeds:
        if len(names := feed.entry.possible_feed_sites) > 1 and not names[1].isdigit():
            folders[names[0]].setdefault(names[1], feed)
    sampled = (feed for inside in folders.values() if len(inside) > 1 for feed in islice(inside.values(), SAMPLE_FEEDS))
    samples: defaultdict[str, list[Sample]] = defaultdict(list)
    shops: set[str] = set()
    for feed, top in read_tops(sampled):
        folder = feed.entry.possible_feed_sites[0]
        samples[folder].append(sample_of_records(top))
        if len(samples[folder]) == min(SAMPLE_FEEDS, len(folders[folder])) and has_rivals(samples.pop(folder)):
            shops.update(folders[folder])
    return shops
