"""The cost of a first job and of later ones, on real crawls: `python -m benchmarks.speed DATA_SETS_FOLDER`.

It needs two idle cores. Each figure is the best of a few rounds.
"""

import argparse
import re
import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from lxml import etree

import raf
from benchmarks.measure import Targets, Usage, folder_bytes, measure, measure_raf

RECORDS = ("monitor-records", "camera-records")

NEW_SHARE = 100
"""One page in so many arrives in a later crawl."""


def bare_parse_seconds(files: list[Path]) -> float:
    started = time.process_time()
    for file in files:
        etree.fromstring(file.read_bytes(), etree.HTMLParser())
    return time.process_time() - started


def fresh_run(crawl: Path, out: Path, workers: int) -> Usage:
    shutil.rmtree(out, ignore_errors=True)
    return measure_raf("link", crawl, "--out", out, "--workers", workers)


def later_runs(crawl: Path, files: list[Path], scratch: Path, rounds: int) -> list[Usage]:
    """Runs that add a crawl of the last 1% of the pages to a store that has the rest."""
    for number, file in enumerate(files):
        copy = scratch / ("old" if number % NEW_SHARE else "new") / file.relative_to(crawl)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.symlink_to(file.resolve())
    fresh_run(scratch / "old", scratch / "base", 2)
    outs = [shutil.copytree(scratch / "base", scratch / f"continued-{number}") for number in range(rounds)]
    return [measure_raf("link", scratch / "new", "--out", out, "--workers", 2) for out in outs]


def against_splink(crawl: Path, scratch: Path, rounds: int) -> tuple[float, float]:
    """The CPU seconds of each, run in turn. Splink's end with its first clusters, before it writes anything."""

    def splink() -> float:
        usage = measure(sys.executable, "-m", "benchmarks.splink_rival", crawl, scratch / "splink.csv")
        return float(re.findall(r"cpu (\S+)", usage.output)[-1])

    runs = [(fresh_run(crawl, scratch / "records", 2).cpu, splink()) for _ in range(rounds)]
    return min(own for own, _ in runs), min(other for _, other in runs)


def kept_id_shares(crawl: Path, scratch: Path) -> dict[str, float]:
    """For each of a few shops, small to large: the share of the other pages that keep their product id as it joins."""
    feeds = sorted(crawl.iterdir(), key=lambda feed: feed.stat().st_size)
    shares = {}
    for added in (feeds[0], feeds[len(feeds) // 2], feeds[-1]):
        out = scratch / added.name
        raf.link([feed for feed in feeds if feed != added], out)
        before = {link.ref: link.product for link in raf.open_result(out).links()}
        raf.link(added, out)
        kept = sum(before.get(link.ref) == link.product for link in raf.open_result(out).links())
        shares[added.stem] = kept / len(before)
    return shares


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="the folder that holds the data sets")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    crawl, rounds = options.sets / "camera-pages" / "crawl", range(options.rounds)
    if not (files := sorted(file for file in crawl.rglob("*") if file.is_file())):
        parser.error(f"{crawl} holds no pages")

    with TemporaryDirectory() as folder:
        out = Path(folder, "out")
        runs = [(bare_parse_seconds(files), fresh_run(crawl, out, 1), fresh_run(crawl, out, 2)) for _ in rounds]
        store, html = folder_bytes(out, "raf.sqlite*"), folder_bytes(crawl)
        later = min(run.cpu for run in later_runs(crawl, files, Path(folder), options.rounds))
        rivals = {name: against_splink(options.sets / name / "crawl", Path(folder), options.rounds) for name in RECORDS}
        kept_ids = kept_id_shares(options.sets / "monitor-records" / "crawl", Path(folder))
    bare, full = min(run[0] for run in runs), min(run[2].cpu for run in runs)
    one, two = min(run[1].stages()["ingest"] for run in runs), min(run[2].stages()["ingest"] for run in runs)

    targets = Targets()
    targets.at_most("CPU time of raf link, in bare lxml parses", full / bare, 4, f"{full:.1f} s, {bare:.1f} s")
    targets.at_most("Largest process, MB", max(usage.peak_mb for run in runs for usage in run[1:]), 1000)
    targets.at_least("Speed of ingest, two workers against one", one / two, 1.7, f"{two:.1f} s, {one:.1f} s")
    targets.at_most("Store, as a share of the HTML", store / html, 0.1, f"{store / 1e6:.1f} MB, {html / 1e6:.0f} MB")
    targets.at_most("CPU time of 1% new pages, as a share of a full run", later / full, 0.25, f"{later:.1f} s")
    for name, (own, splink) in rivals.items():
        targets.at_most(f"CPU time on {name}, against Splink's", own / splink, 1.5, f"{own:.1f} s, {splink:.1f} s")
    for shop, share in kept_ids.items():
        targets.at_least("Pages that keep their product id as a shop joins", share, 0.98, shop)
    targets.at_most("raf --help, seconds", min(measure_raf("--help").wall for _ in rounds), 0.3)
    return 0 if targets.all_met else 1


if __name__ == "__main__":
    raise SystemExit(main())
