"""Accuracy on the public data sets, each with weights that were trained without it and its relatives.

    python -m benchmarks.accuracy DATA_SETS_FOLDER [--keep FOLDER]
    python -m benchmarks.accuracy DATA_SETS_FOLDER --check

--keep writes the weights without each origin, and those from all sets. --check trains nothing: it runs `raf link`
with the shipped weights, which have seen these sets, and fails if a figure is below its floor.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.cosine import link_by_cosine
from benchmarks.measure import Targets, measure_raf
from benchmarks.sets import (
    SETS,
    Crawl,
    IdentifiedCrawl,
    Rows,
    judge,
    labels_of,
    read_labels,
    read_rows,
    read_truth,
    unpacked,
)
from benchmarks.weights import Origins, generated_crawls, real_crawls, train_without, write_model
from raf.pipeline.workers import available_cores, parallel_map
from raf.resolve.result import PageLink

FLOORS = {
    "grocery-pl-records": (0.975, 0.922),
    "grocery-pl-mixed-records": (0.983, 0.937),
    "books-br-records": (0.917, 0.937),
    "books-br-mixed-records": (0.948, 0.948),
    "chemicals-ru-records": (0.946, 0.802),
    "appliance-records": (0.891, 0.777),
    "shoe-records": (0.902, 0.736),
    "promap-en-records": (0.859, 0.689),
    "amazon-google-records": (0.765, 0.706),
    "abt-buy-records": (0.988, 0.92),
    "phone-records": (0.736, 0.782),
    "memory-records": (0.867, 0.153),
    "modern-pages": (0.99, 0.89),
    "monitor-records": (0.985, 0.943),
    "camera-records": (0.987, 0.986),
    "camera-pages": (0.991, 0.898),
    "monitor-at-records": (0.989, 0.093),
}
"""Of precision and F1 with the shipped weights: at most 0.01 under what is measured."""

CONFIDENCE_BANDS = 0, 0.7, 0.85, 0.95

ALL = "all"


class Prepared(NamedTuple):
    sets: Path
    crawls: dict[str, IdentifiedCrawl]
    origins: Origins


_prepared: list[Prepared] = []
"""Forked workers find it here."""


def confidence_error(links: Iterable[PageLink], truth: Rows) -> float:
    """Stated confidence against the share of a page's partners on other sites that are right, by band."""
    true, groups = {row["page"]: row["product"] for row in truth}, defaultdict(list)
    for link in links:
        if link.product and link.name in true:
            groups[link.product].append(link)
    bands = defaultdict(list)
    for group in groups.values():
        for link in group:
            right = [true[other.name] == true[link.name] for other in group if other.ref.site != link.ref.site]
            if right and link.confidence:
                band = max(low for low in CONFIDENCE_BANDS if link.confidence >= low)
                bands[band].append(link.confidence - fmean(right))
    return sum(abs(sum(gaps)) for gaps in bands.values()) / max(1, sum(map(len, bands.values())))


def print_origin(keep: Path | None, origin: str) -> None:
    sets, crawls, origins = _prepared[0]
    model = train_without(origins, [origin])
    if keep:
        write_model(model, keep / f"{origin if origin == ALL else f'without-{origin}'}.json")
    for data_set in (own for own in SETS if own.origin == origin):
        crawl, truth = crawls[data_set.name], read_truth(sets / data_set.name)
        links = crawl.link(model)
        found, as_models = (judge(labels_of(links, level), truth) for level in (data_set.level, "model"))
        cosine = max(judge(labels, truth).f1 for labels in link_by_cosine(crawl.offers))
        has_groups = data_set.level == "product" and "same" not in truth[0]
        row = (
            f"{data_set.name:<26}{data_set.level:<9}{found.precision:>9.3f}{found.recall:>8.3f}{found.f1:>7.3f}"
            f"{cosine:>11.3f}"
            + (f"{as_models.precision:>17.3f}{confidence_error(links, truth):>18.3f}" if has_groups else "")
        )
        print(row, flush=True)


def print_left_out(sets: Path, scratch: Path, keep: Path | None) -> None:
    rough, origins = generated_crawls(scratch)
    crawls = {own.name: Crawl.read(sets / own.name / "crawl").identify() for own in SETS}
    for own in SETS:
        origins += [
            (own.origin, crawl) for crawl in real_crawls(own, crawls[own.name], read_truth(sets / own.name), rough)
        ]
    _prepared.append(Prepared(sets, crawls, origins))
    print(f"{'Set':<26}{'Level':<9}{'Precision':>9}{'Recall':>8}{'F1':>7}{'Cosine F1':>11}", end="")
    print(f"{'Model precision':>17}{'Confidence error':>18}", flush=True)
    names = [*[ALL] * bool(keep), *dict.fromkeys(own.origin for own in SETS)]
    list(parallel_map(partial(print_origin, keep), names, available_cores(), ahead=len(names)))


def check(sets: Path, scratch: Path) -> bool:
    """By the command that users run."""
    targets = Targets()
    with ThreadPoolExecutor(available_cores()) as pool:
        runs = [
            pool.submit(
                measure_raf, "link", sets / own.name / "crawl", "--out", scratch / f"{own.name}-out", "--workers", 1
            )
            for own in SETS
        ]
        for own, run in zip(SETS, runs, strict=True):
            seconds = run.result().cpu
            found = judge(read_labels(scratch / f"{own.name}-out", own.level), read_truth(sets / own.name))
            precision, f1 = FLOORS[own.name]
            targets.at_least(f"{own.name}, {own.level}: precision", found.precision, precision)
            targets.at_least(f"{own.name}, {own.level}: F1", found.f1, f1, f"in {seconds:.0f} CPU s")
    check_identifiers(scratch / "camera-pages-out", sets / "camera-pages" / "identifiers.csv", targets)
    return targets.all_met


def check_identifiers(out: Path, truth: Path, targets: Targets) -> None:
    def plain(row: dict[str, str]) -> str:
        return re.sub(r"[\W_]", "", row["identifier"].casefold()).lstrip("0")

    given = defaultdict(set)
    for row in read_rows(out / "identifiers.csv"):
        given[row["page"]].add(plain(row))
    wanted = read_rows(truth)
    pages = {row["page"] for row in wanted}
    recall = sum(plain(row) in given[row["page"]] for row in wanted) / len(wanted)
    targets.at_least("camera-pages, identifiers: recall", recall, 0.99)
    targets.at_most("camera-pages, identifiers for a page", sum(len(given[page]) for page in pages) / len(pages), 6)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        sets = unpacked(options.sets, Path(folder))
        if options.check:
            return 0 if check(sets, Path(folder)) else 1
        if options.keep:
            options.keep.mkdir(parents=True, exist_ok=True)
        print_left_out(sets, Path(folder), options.keep)
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
