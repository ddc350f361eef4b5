"""The public data sets: what is asked of each, how to read one, and how to score a result on it."""

import csv
import tarfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from raf.discover.aliases import completed
from raf.discover.identified import IdentifiedPage
from raf.discover.identify import identify_pages
from raf.discover.loop import WHOLE_LOOP, LoopParts, discover
from raf.evaluation.scoring import Judged, Score, score
from raf.match.model import Level, MatchModel
from raf.offers.model import Offer
from raf.page.sources import Source, group_sources
from raf.pipeline.offers import site_offers
from raf.pipeline.run import read_offers
from raf.pipeline.stored_pages import stored_pages
from raf.resolve.linkage import resolve
from raf.resolve.matched import ALL_PARTS, MatchParts, match
from raf.resolve.result import Corrections, PageLink

Rows = list[dict[str, str]]

Labels = Mapping[str, str]
"""The group of each page, by the page's name."""


class DataSet(NamedTuple):
    name: str
    level: Level
    origin: str
    """Sets of one origin are left out of training together."""
    splits_products: bool = False
    """Whether its truth is known to call some matches different."""
    is_partial: bool = False
    """Whether it labels only some models, each with nearly all of its pages."""
    training_share: float = 1.0
    """Of a large set's pages, so many are enough to train on."""


SETS = (
    DataSet("grocery-pl-records", "product", "grocery-pl"),
    DataSet("grocery-pl-mixed-records", "product", "grocery-pl"),
    DataSet("books-br-records", "product", "books-br"),
    DataSet("books-br-mixed-records", "product", "books-br"),
    DataSet("chemicals-ru-records", "product", "prosept"),
    DataSet("appliance-records", "product", "pricerunner", splits_products=True, training_share=0.55),
    DataSet("shoe-records", "product", "wdc"),
    DataSet("promap-en-records", "product", "promap"),
    DataSet("amazon-google-records", "product", "leipzig", splits_products=True),
    DataSet("abt-buy-records", "product", "leipzig"),
    DataSet("phone-records", "model", "pricerunner", splits_products=True),
    DataSet("memory-records", "model", "altosight", training_share=0.7),
    DataSet("modern-pages", "product", "geizhals"),
    DataSet("monitor-records", "model", "alaska", is_partial=True, training_share=0.15),
    DataSet("camera-records", "model", "alaska", is_partial=True, training_share=0.15),
    DataSet("camera-pages", "product", "swde"),
    DataSet("monitor-at-records", "product", "geizhals", training_share=0.2),
)


class Crawl(NamedTuple):
    """As the stages before the loop leave it."""

    sources: list[Source]
    offers: list[Offer]

    @staticmethod
    def read(folder: Path) -> "Crawl":
        with stored_pages(folder, folder.parent / "unused", workers=1) as job:
            read_offers(job)
            sites = job.pages.sites()
            sources = [source for site in sites for source in group_sources(job.pages.summaries(site))]
            return Crawl(sources, [offer for site in sites for offer in site_offers(job, site)])

    def identify(self, parts: LoopParts = WHOLE_LOOP) -> "IdentifiedCrawl":
        pages, _ = identify_pages(discover(self.sources, parts=parts))
        return IdentifiedCrawl(completed(pages), self.offers)


class IdentifiedCrawl(NamedTuple):
    """As the loop leaves it."""

    pages: list[IdentifiedPage]
    offers: list[Offer]

    def link(self, model: MatchModel, parts: MatchParts = ALL_PARTS) -> list[PageLink]:
        matched, *_ = match(self.pages, self.offers, model, Corrections(), parts)
        return resolve(matched, Corrections())


def unpacked(folder: Path, scratch: Path) -> Path:
    """The folder holds the sets as folders, or as .tar.xz."""
    if all((folder / data_set.name).is_dir() for data_set in SETS):
        return folder
    for data_set in SETS:
        with tarfile.open(folder / f"{data_set.name}.tar.xz") as archive:
            archive.extractall(scratch, filter="data")
    return scratch


def read_rows(path: Path) -> Rows:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_truth(folder: Path) -> Rows:
    """Groups, or else chosen pairs, which have a column `same`."""
    return read_rows(next(path for name in ("truth.csv", "pairs.csv") if (path := folder / name).exists()))


def read_labels(out: Path, level: str) -> Labels:
    return {row["page"]: row[level] for row in read_rows(out / "links.csv")}


def labels_of(links: list[PageLink], level: Level) -> Labels:
    return {link.name: getattr(link, level) for link in links}


def judge(labels: Labels, truth: Rows) -> Score:
    if "same" not in truth[0]:
        return score([Judged(row["page"], row["site"], row["product"], labels.get(row["page"], "")) for row in truth])
    found = [bool(own := labels.get(row["page"])) and own == labels.get(row["other_page"]) for row in truth]
    true = [row["same"] == "1" for row in truth]
    return Score(sum(map(min, found, true)), sum(found), sum(true))
