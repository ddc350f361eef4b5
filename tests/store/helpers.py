"""Small feeds, and jobs whose linkage is given, so that the store is tested apart from the method."""

import json
from itertools import count
from zlib import crc32

from raf.pipeline.folder import create_collection
from raf.pipeline.ingest import choose_pages, ingest
from raf.pipeline.job import Job
from raf.pipeline.plan import make_request, plan
from raf.pipeline.run import read_offers, write_result
from raf.resolve.result import Identifier, Linkage, PageLink
from raf.tabular.read import read_table
from raf.values.gtin import check_digit

_keys = count()


def gtin(name):
    digits = f"40{crc32(name.encode()):010}"
    return digits + check_digit(digits)


def write_feed(path, titles):
    """`titles` maps `site/id` to a title, as a dict or as pairs. One id is always the same goods."""
    path.parent.mkdir(parents=True, exist_ok=True)
    pairs = titles.items() if isinstance(titles, dict) else titles
    records = ({"site": name.partition("/")[0], "id": name, "title": title, "ean": gtin(name)} for name, title in pairs)
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


def link_by_title(job):
    """Equal titles are one product, and equal first words one model."""
    pages = [
        PageLink(s.ref, s.name, s.url, s.site, s.title, s.title, s.title.split()[0], "identifier", 0.9, found, ())
        for s in job.pages.all_summaries()
        for found in [(Identifier(s.title.upper(), s.title, "part", "global", "title"),)]
    ]
    return Linkage(pages, [], [], [])


class Workbench:
    """One collection and its output folder."""

    def __init__(self, folder, url=None, name=None):
        self.folder, self.out, self.url = folder, folder / f"out-{name}", url
        self.collection = create_collection(self.out, url, name)

    def feed(self, path, titles):
        return write_feed(self.folder / path, titles)

    def submit(self, *crawls, **options):
        return Job.submit(self.collection, make_request(crawls, self.out, **options), f"test {next(_keys)}")

    def read(self, *crawls, **options):
        job = self.submit(*crawls, **options)
        assert job.try_start()
        for batch in plan(job):
            ingest(job, batch)
        choose_pages(job)
        return job

    def resolve(self, *crawls, **options):
        job = self.read(*crawls, **options)
        read_offers(job)
        job.save_linkage(link_by_title(job))
        return job

    def run(self, *crawls, **options):
        return write_result(self.resolve(*crawls, **options))

    def titles(self):
        return {link.name: link.title for link in self.collection.result().links()}

    def products(self):
        return {link.name: link.product for link in self.collection.result().links()}

    def rows(self, file, *columns):
        return [tuple(row.values()) for row in read_table(self.out / file, columns)]
