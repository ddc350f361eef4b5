"""The folders whose files give a site by a plain name, in a job's crawls and in the store, and what they offer."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain, islice
from typing import NamedTuple

from msgspec.structs import replace

from raf.crawl.entry import Folder, folder_of
from raf.crawl.listing import LISTED_PAGES, ListedFile
from raf.crawl.model import Skip
from raf.crawl.read import read_tops
from raf.crawl.samples import SAMPLE_RECORDS, Sample, SampledOffer, sample_of_records
from raf.crawl.urls import is_host
from raf.page.identity import Identity, goods_in_headings, goods_in_title, identify
from raf.page.parse import parse_capture
from raf.page.summary import summarise
from raf.page.version import PARSER_VERSION
from raf.pipeline.ingest import identify_old_chunks
from raf.pipeline.job import Job
from raf.store.capture_log import CaptureLog


class Claim(NamedTuple):
    """A folder whose files, by their paths, belong to some sites."""

    folder: Folder
    example: Mapping[str, str]
    """A file of each site."""
    sample: Callable[[str], Sample]
    """Of the offers that would be that site's."""


def new_claims(files: Iterable[ListedFile], shops: frozenset[str]) -> list[Claim]:
    """A host's name leaves no doubt, so it makes no claim."""
    folders: defaultdict[Folder, defaultdict[str, list[ListedFile]]] = defaultdict(lambda: defaultdict(list))
    for listed in files:
        listed = listed._replace(entry=replace(listed.entry, shops=shops))
        if not is_host(site := listed.site) and (folder := folder_of(listed.entry.where, site)) is not None:
            folders[folder][site].append(listed)
    return [
        Claim(folder, {site: own[0].entry.where for site, own in sites.items()}, cache(partial(_new_sample, sites)))
        for folder, sites in sorted(folders.items())
    ]


def _new_sample(files: Mapping[str, Sequence[ListedFile]], site: str) -> Sample:
    if feeds := [listed for listed in files[site] if listed.is_feed][:SAMPLE_RECORDS]:
        records = chain.from_iterable(top for _, top in read_tops(feeds))
        if sample := sample_of_records(islice(records, SAMPLE_RECORDS)):
            return sample
    captures = chain.from_iterable(top for _, top in read_tops(files[site][:LISTED_PAGES]))
    pages = (page for page in map(parse_capture, islice(captures, LISTED_PAGES)) if not isinstance(page, Skip))
    return _sample_of([identify(page, summarise(page), None, "", PARSER_VERSION) for page in pages])


class StoredClaims:
    """What the finished jobs have read."""

    def __init__(self, job: Job) -> None:
        self._job, self._log = job, CaptureLog(job.record)
        self.sample = cache(self._sample)

    def to(self, sites: Iterable[str], crawls: Collection[str]) -> Iterator[Claim]:
        """The latest first. Without those of the job's `crawls` that an earlier parser read, and that it reads anew."""
        examples = defaultdict[Folder, dict[str, str]](dict)
        for site, shard, paths in self._log.paths(sites):
            if not shard.is_new and (shard.parser == PARSER_VERSION or shard.location not in crawls):
                for path in paths or [f"{shard.location}/{site}"]:  # Release 0.1.0 kept no paths.
                    if (folder := folder_of(path, site)) is not None:
                        examples[folder].setdefault(site, path)
        return (Claim(folder, example, self.sample) for folder, example in reversed(examples.items()))

    def _sample(self, site: str) -> Sample:
        identify_old_chunks(self._job)
        lists, contents = self._log.read(site)
        linked = lists.content_ids(shard for shard in lists if not self._log.shards[shard].is_new)
        return _sample_of([content.identity for content in contents if content.id in linked])


def _sample_of(pages: Sequence[Identity]) -> Sample:
    titled = {heading: goods_in_title(heading.partition(" | ")[0]) for heading in goods_in_headings(pages)}
    offered = ((page, page.goods or titled.get(page.heading)) for page in pages)
    return [SampledOffer.of(page.key, goods, page.is_record) for page, goods in offered if goods]
