"""Time, memory and accuracy as generated crawls grow: `python -m benchmarks.scale [--pages N...] [--postgres]`.

With `--one-worker` the first crawl is linked by a single worker too. With `--skew` a last crawl has one huge
source, and one identifier on very many of its pages.
`--small-shops` measures what each site costs instead: see `benchmarks.small_sites`.
"""

import argparse
import gzip
import shutil
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.measure import Targets, folder_bytes, measure_raf
from benchmarks.small_sites import measure_small_sites
from raf.evaluation.scoring import Score, score
from raf.evaluation.truth import LEVELS, compare
from raf.example import write_large_example
from raf.pipeline.workers import available_cores
from raf.server.postgres import Postgres, private_postgres

MEMORY_TARGETS = {2_000_000: 2000, 5_000_000: 4000}
"""Up to so many pages, so many MB."""

SERIAL_TARGET_PAGES = 2_000_000


class Case(NamedTuple):
    pages: int
    sources: int | None = None
    largest: int | None = None
    """The pages of the largest source."""
    repeats: int = 0
    """Those of them that print one and the same identifier."""
    padding: int = 0
    as_feeds: bool = False

    @property
    def name(self) -> str:
        return "_".join(f"{name}_{value}" for name, value in self._asdict().items() if value)


SKEWED = Case(150_000, largest=100_000, repeats=20_000)


class Cost(NamedTuple):
    milliseconds: float
    """Of wall time for each page, so that a database server's work counts."""
    cpu_milliseconds: float
    """RAF's own, which other work on the machine disturbs less."""
    peak_mb: float
    serial_share: float
    """Of the CPU time, in steps that only one worker can do."""


def run_case(case: Case, folder: Path, server: Postgres | None, *options: str) -> Cost:
    data, out = folder / case.name, folder / "out"
    crawl = write_large_example(data, **case._asdict(), workers=None)
    shutil.rmtree(out, ignore_errors=True)
    database = ["--db", server.create_database(f"{case.name}_{len(options)}")] if server else []
    usage = measure_raf("link", crawl, "--out", out, *database, *options)
    print(f"\n{case.name.replace('_', ' ')}, on {'Postgres' if server else 'SQLite'}", *options)
    cpu = f"CPU {usage.cpu:.1f} s ({usage.own_cpu:.1f} s in the first process)"
    print(f"  {usage.wall:.1f} s, {cpu}, largest process {usage.peak_mb:.0f} MB")
    print("  " + ", ".join(f"{stage} {seconds:.1f} s" for stage, seconds in usage.stages().items()))
    store = "" if server else f", store {folder_bytes(out, 'raf.sqlite*') / 1e6:.0f} MB"
    print(f"  {_unpacked_bytes(crawl) / case.pages / 1000:.1f} KB a page{store}", flush=True)
    # Scored elsewhere: Linux would count this process's peak memory as that of the next command that it starts.
    with ProcessPoolExecutor(1) as pool:
        scores = list(pool.map(partial(_score, out / "links.csv", data / "truth.csv"), LEVELS))
    for level, found in zip(LEVELS, scores, strict=True):
        print(f"  {level}: precision {found.precision:.3f}, recall {found.recall:.3f}, F1 {found.f1:.3f}", flush=True)
    return Cost(1000 * usage.wall / case.pages, 1000 * usage.cpu / case.pages, usage.peak_mb, usage.own_cpu / usage.cpu)


def _score(links: Path, truth: Path, level: str) -> Score:
    return score(compare(links, truth, level).pages)


def _unpacked_bytes(crawl: Path) -> int:
    total = 0
    for file in crawl.iterdir():
        with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as content:
            while block := content.read(1 << 20):
                total += len(block)
    return total


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, nargs="+", default=[200_000, 2_000_000])
    parser.add_argument("--feeds", action="store_true", help="generate records, and not HTML pages")
    parser.add_argument("--one-worker", action="store_true", help="also link the first crawl with one worker")
    parser.add_argument("--sources", type=int, help="default: one for 266 pages, as in the paper")
    parser.add_argument("--padding", type=int, default=0, help="make pages larger, as `raf example --padding` does")
    parser.add_argument("--postgres", action="store_true", help="store in a private Postgres, not in SQLite")
    parser.add_argument("--skew", action="store_true", help="add a source of 100,000 pages, 20,000 with one id")
    parser.add_argument("--folder", type=Path, help="keep the generated crawls here, for the next run")
    parser.add_argument("--small-shops", action="store_true", help="link 300 and 6,000 shops of one page instead")
    parser.add_argument(
        "--records", type=Path, help="with --small-shops: also link this folder of JSON lines with a site for each"
    )
    options = parser.parse_args()
    if options.small_shops:
        return 0 if measure_small_sites(options.records).all_met else 1
    cases = [Case(pages, options.sources, padding=options.padding, as_feeds=options.feeds) for pages in options.pages]
    cases += [SKEWED._replace(padding=options.padding, as_feeds=options.feeds)] if options.skew else []

    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory()))
        server = stack.enter_context(private_postgres(scratch / "postgres")) if options.postgres else None
        costs = [run_case(case, options.folder or scratch, server) for case in cases]
        alone = run_case(cases[0], options.folder or scratch, server, "--workers=1") if options.one_worker else None

    print()
    targets, first = Targets(), costs[0].milliseconds
    for case, cost in zip(cases, costs, strict=True):
        pages = f"{case.pages:,} {'skewed ' if case.repeats else ''}pages"
        if case is not cases[0]:
            basis = f"{cost.milliseconds:.2f} ms, {first:.2f} ms"
            targets.at_most(f"Time a page at {pages}, against the first", cost.milliseconds / first, 1.3, basis)
            targets.at_most("The same in CPU time", cost.cpu_milliseconds / costs[0].cpu_milliseconds, 1.3)
        if limit := next((mb for most, mb in MEMORY_TARGETS.items() if case.pages <= most), None):
            targets.at_most(f"Largest process at {pages}, MB", cost.peak_mb, limit)
        if case.pages == SERIAL_TARGET_PAGES:
            targets.at_most(f"Share of one-worker steps at {pages}", cost.serial_share, 0.15)
    if alone:
        targets.at_least(f"{available_cores()} workers against one", alone.milliseconds / first, 1.6)
    return 0 if targets.all_met else 1


if __name__ == "__main__":
    raise SystemExit(main())
