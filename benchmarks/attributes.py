"""Attribute extraction: unseen sites with an ablation, three labelled pages, no labels, and the cost of wrappers.

    python -m benchmarks.attributes DATA_SETS_FOLDER [--only PART]

The folder holds `NAME-pages/{crawl,labels.csv}`, and may hold `shops/crawl`: the monitor and camera records as HTML.
"""

import argparse
import json
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha1
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

import raf
from benchmarks.attribute_steps import PER_PAGE, WRAPPED, Values, plain_crf, with_steps
from raf.crawl.model import Capture
from raf.crawl.read import read_crawl
from raf.offers.model import Offer
from raf.page.model import Page
from raf.page.parse import parse_capture
from raf.pipeline.folder import find_collection
from raf.pipeline.job import Job
from raf.pipeline.result_pages import result_pages
from raf.tabular.read import read_table
from raf.wrappers.guess.site import Steps
from raf.wrappers.sampling import sample_order
from raf.wrappers.teaching import Label, teach
from raf.wrappers.text import squash

TAUGHT_PAGES = 3
TAUGHT_DRAWS = 3
CRF_PAGES = 96
"""Of each site, for the rows that have no wrapper and so run the CRF on every page."""

Truth = dict[tuple[str, str], list[str]]


class Score(NamedTuple):
    right: int
    given: int
    wanted: int

    @property
    def precision(self) -> float:
        return self.right / (self.given or 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.given + self.wanted or 1)


class DataSet(NamedTuple):
    name: str
    sites: dict[str, list[Page]]
    truth: Truth

    def truth_of(self, pages: Iterable[Page]) -> Truth:
        names = {page.name for page in pages}
        return {key: true for key, true in self.truth.items() if key[0] in names}

    def labels(self, pages: Iterable[Page]) -> list[Label]:
        refs = {page.name: page.ref for page in pages}
        return [Label(refs[page], a, v) for (page, a), values in self.truth.items() if page in refs for v in values]


def load(folder: Path) -> DataSet:
    return DataSet(folder.name, load_pages(folder), read_truth(folder))


def load_pages(folder: Path) -> dict[str, list[Page]]:
    sites = defaultdict(list)
    for entry in read_crawl(folder / "crawl"):
        if isinstance(entry, Capture) and isinstance(page := parse_capture(entry), Page):
            sites[page.site].append(page)
    return {site: sorted(pages, key=lambda page: sample_order(page.key)) for site, pages in sorted(sites.items())}


def read_truth(folder: Path) -> Truth:
    truth = defaultdict(list)
    for row in read_table(folder / "labels.csv", ("page", "attribute", "value")):
        truth[row["page"], row["attribute"]].append(row["value"])
    return truth


def is_right(value: str, true: list[str]) -> bool:
    """A value is right if it has the letters, digits and decimal points of a true value, or of all of them joined."""

    def plain(text: str) -> str:
        return squash(re.sub(r"(?<=\d)\.(?=\d)", "point", text))

    return bool(value and true) and plain(value) in (*map(plain, true), "".join(map(plain, true)))


def score(values: Values, truth: Truth) -> Score:
    pages = {page for page, _ in truth}
    given = {key: value for key, value in values.items() if value and key[0] in pages}
    return Score(sum(is_right(given.get(key, ""), true) for key, true in truth.items()), len(given), len(truth))


def unseen_sites(data: DataSet) -> dict[str, Score]:
    """Trains on all sites but one, in turn."""
    values: defaultdict[str, Values] = defaultdict(dict)
    for site, pages in data.sites.items():
        labelled = {page.ref: page for other in data.sites if other != site for page in data.sites[other]}
        labels = data.labels(labelled.values())
        trained = teach(labels, labelled, {}).trained
        values["Plain full-page CRF"] |= plain_crf(labels, labelled, pages[:CRF_PAGES])
        for step, method in (PER_PAGE | WRAPPED).items():
            values[step] |= method(trained, pages if step in WRAPPED else pages[:CRF_PAGES])
    sampled = data.truth_of(page for pages in data.sites.values() for page in pages[:CRF_PAGES])
    return {step: score(found, data.truth if step in WRAPPED else sampled) for step, found in values.items()}


def taught_sites(data: DataSet) -> Score:
    """Labels three pages of a site and scores its others, for several draws of the three."""
    scores = []
    for pages in data.sites.values():
        for first in range(0, TAUGHT_DRAWS * TAUGHT_PAGES, TAUGHT_PAGES):
            labelled = {page.ref: page for page in pages[first : first + TAUGHT_PAGES]}
            rest = [page for page in pages if page.ref not in labelled]
            trained = teach(data.labels(labelled.values()), labelled, {rest[0].site: rest[:30]}).trained
            scores.append(score(with_steps(Steps())(trained, rest), data.truth_of(rest)))
    return Score(*map(sum, zip(*scores, strict=True)))


def link(crawl: Path, out: str) -> tuple[Job, dict[str, float]]:
    """The finished job, and the CPU seconds of each of its stages."""
    starts: dict[str, float] = {}

    def note(stage: str, _: str) -> None:
        starts.setdefault(stage, time.process_time())

    raf.link([crawl], out, workers=1, progress=note)
    ends = [*list(starts.values())[1:], time.process_time()]
    seconds = {stage: end - start for (stage, start), end in zip(starts.items(), ends, strict=True)}
    return Job.last_finished(find_collection(out)), seconds


def without_labels(folder: Path) -> Iterator[str]:
    yield from ("| No labels | Precision / F1 |", "|---|---|")
    with TemporaryDirectory() as out:
        job, seconds = link(folder / "camera-pages" / "crawl", out)
        values = {
            (page.name, attribute): value
            for page in _main_offers(job)
            for attribute, value in (("title", page.title), ("manufacturer", page.brand), ("price", page.price_text))
        }
    yield _row("camera-pages: title, brand, price", [score(values, read_truth(folder / "camera-pages"))])
    yield f"| CPU seconds of that stage, and of ingest | {seconds['offers']:.1f}, {seconds['ingest']:.1f} |"
    if (folder / "shops" / "crawl").is_dir():
        with TemporaryDirectory() as out:
            job, seconds = link(folder / "shops" / "crawl", out)
            yield _row("rendered shops: specification pairs", [_rendered_pairs(job, folder)])
        yield f"| CPU seconds of that stage, and of ingest | {seconds['offers']:.1f}, {seconds['ingest']:.1f} |"


def _rendered_pairs(job: Job, folder: Path) -> Score:
    """A rendered page's address ends in a hash of its record's id. Pairs on any other page are wrong."""
    true = {}
    for feed in (*folder.glob("monitor-records/crawl/*.jsonl"), *folder.glob("camera-records/crawl/*.jsonl")):
        for record in map(json.loads, feed.read_bytes().splitlines()):
            pairs = {(squash(name), squash("".join(value))) for name, value in record["spec"].items()}
            true[sha1(record["id"].encode()).hexdigest()[:12]] = pairs
    right = given = 0
    for page in _main_offers(job):
        pairs = {(squash(name), squash(value)) for name, value in page.specifications}
        right, given = right + len(pairs & true.get(page.name[-12:], set())), given + len(pairs)
    return Score(right, given, sum(map(len, true.values())))


def _row(title: str, scores: list[Score]) -> str:
    cells = [f"{s.precision:.3f} / {s.f1:.3f}" for s in scores]
    if len(scores) > 1:
        cells.append(f"{mean(s.precision for s in scores):.3f} / {mean(s.f1 for s in scores):.3f}")
    return f"| {title} | {' | '.join(cells)} |"


def with_labels(folder: Path) -> Iterator[str]:
    sets = [load(labels.parent) for labels in sorted(folder.glob("*/labels.csv"))]
    yield f"| Precision / F1 | {' | '.join(data.name for data in sets)} | mean |"
    yield "|---" * (len(sets) + 2) + "|"
    unseen = [unseen_sites(data) for data in sets]
    for step in unseen[0]:
        yield _row(step, [scores[step] for scores in unseen])
    yield _row(f"{TAUGHT_PAGES} labelled pages of the site itself", [taught_sites(data) for data in sets])


def _main_offers(job: Job) -> Iterator[Offer]:
    return (offer for page in result_pages(job) for offer in page.offers[:1])


def main() -> None:
    parts: dict[str, Callable[[Path], Iterator[str]]] = {"labels": with_labels, "no-labels": without_labels}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="DATA_SETS_FOLDER")
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    if not any(options.folder.glob("*/labels.csv")):
        parser.error(f"{options.folder} holds no data set with a labels.csv")
    for part in [options.only] if options.only else parts:
        for line in parts[part](options.folder):
            print(line, flush=True)
        print()


if __name__ == "__main__":
    main()
