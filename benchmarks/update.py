"""A day with few new pages, against a full job: `python -m benchmarks.update [--pages N] [--feeds]`.

The new pages are spread over all shops, so no site and no partition is spared.
"""

import argparse
import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Targets, Usage, measure_raf
from benchmarks.sets import read_rows
from raf.evaluation.scoring import Judged, Score, score
from raf.evaluation.truth import compare
from raf.example import write_large_example

NEW_SHARE = 0.01


def run(folder: Path, pages: int, as_feeds: bool) -> Targets:
    crawl, out = (
        write_large_example(folder, pages, as_feeds=as_feeds, later_share=NEW_SHARE, workers=None),
        folder / "out",
    )
    shutil.rmtree(out, ignore_errors=True)
    full = _link("The first day", crawl, "--out", out)
    update = _link("The new pages", folder / "later", "--out", out)
    shutil.copyfile(out / "links.csv", updated := folder / "updated.csv")
    _link("A refit", "--refit", "--out", out)
    with ProcessPoolExecutor(1) as pool:
        for name, links in (("update", updated), ("refit", out / "links.csv")):
            found = pool.submit(_accuracy, links, folder / "truth.csv").result()
            print(f"After the {name}: precision {found.precision:.4f}, recall {found.recall:.4f}, F1 {found.f1:.4f}")
        agreement = pool.submit(_agreement, updated, out / "links.csv").result()
    targets = Targets()
    targets.at_most("CPU time of the update, against the first day's", update.cpu / full.cpu, 0.1)
    targets.at_least("F1 of its products, against the refit's", agreement.f1, 0.99)
    return targets


def _link(name: str, *arguments: str | Path) -> Usage:
    usage = measure_raf("link", *arguments)
    print(f"{name}: {usage.wall:.1f} s, CPU {usage.cpu:.1f} s, largest process {usage.peak_mb:.0f} MB")
    print("  " + ", ".join(f"{stage} {seconds:.1f} s" for stage, seconds in usage.stages().items()), flush=True)
    return usage


def _accuracy(links: Path, truth: Path) -> Score:
    return score(compare(links, truth, "product").pages)


def _agreement(links: Path, other_links: Path) -> Score:
    rows = zip(read_rows(links), read_rows(other_links), strict=True)
    return score(
        [Judged(own["page"], own["site"], other["product"] or own["page"], own["product"]) for own, other in rows]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=500_000)
    parser.add_argument("--feeds", action="store_true", help="generate records, and not HTML pages")
    parser.add_argument("--folder", type=Path, help="keep the generated crawl and the result here")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        return 0 if run(options.folder or Path(scratch), options.pages, options.feeds).all_met else 1


if __name__ == "__main__":
    raise SystemExit(main())
