"""What the parts of the method add, and what it costs a set to be one of many in a crawl, or to come as HTML.

    python -m benchmarks.ablation DATA_SETS_FOLDER [--only mixed|parts|rendered]

All of it runs with the shipped weights, which have seen these sets: it compares runs, and is no measure of accuracy.
The crawl of HTML shops is made by tools/render_shops.py, which lies beside the folder.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import raf
from benchmarks.measure import Targets
from benchmarks.sets import SETS, Crawl, DataSet, Rows, judge, labels_of, read_rows, read_truth, unpacked
from raf.discover.loop import LoopParts
from raf.evaluation.scoring import Score
from raf.match.model import default_model
from raf.resolve.matched import MatchParts
from raf.resolve.result import PageLink

RECORD_SETS = [data_set for data_set in SETS if data_set.name.endswith("-records")]
RENDERED = "grocery-pl-mixed-records"

TOLERATED_LOSS = 0.03
"""Of F1, against the set by itself."""

VARIATIONS = {
    "Without communities": (LoopParts(), MatchParts(use_communities=False)),
    "Without adapting to barcodes": (LoopParts(), MatchParts(use_barcodes_to_adapt=False)),
    "Without title matches as seeds": (LoopParts(use_title_matches=False), MatchParts()),
    "With one iteration": (LoopParts(most_iterations=1), MatchParts()),
    "Without the filter": (LoopParts(use_filter=False), MatchParts()),
}


def write_mixed(sets: Path, folder: Path) -> Path:
    """All record sets as one crawl. Each set's name goes before its sites and pages."""
    folder.mkdir(parents=True)
    for data_set in RECORD_SETS:
        for feed in sorted((sets / data_set.name / "crawl").iterdir()):
            records = map(json.loads, feed.read_text("utf-8").split("\n")[:-1])
            renamed = (own | {key: f"{data_set.name}-{own[key]}" for key in ("id", "site")} for own in records)
            (folder / f"{data_set.name}-{feed.name}").write_text("".join(json.dumps(own) + "\n" for own in renamed))
    return folder


def scores_in_mix(sets: Path, links: list[PageLink]) -> Iterator[Score]:
    for data_set in RECORD_SETS:
        yield judge(labels_of(links, data_set.level), _renamed(data_set, read_truth(sets / data_set.name)))


def score_alone(sets: Path, data_set: DataSet) -> Score:
    links = Crawl.read(sets / data_set.name / "crawl").identify().link(default_model())
    return judge(labels_of(links, data_set.level), read_truth(sets / data_set.name))


def run_mixed(sets: Path, crawl: Path, out: Path, targets: Targets) -> None:
    """As a job, which cuts a crawl of this size into partitions."""
    raf.link(crawl, out)
    scores = list(scores_in_mix(sets, list(raf.open_result(out).links())))
    _print_means("As a job", scores)
    for data_set, mixed in zip(RECORD_SETS, scores, strict=True):
        least = round(score_alone(sets, data_set).f1 - TOLERATED_LOSS, 3)
        targets.at_least(f"{data_set.name} in the mixed crawl: F1", mixed.f1, least, f"precision {mixed.precision:.3f}")


def run_parts(sets: Path, crawl: Crawl) -> None:
    """In one partition, so that only the part makes the difference."""
    identified = crawl.identify()
    whole = list(scores_in_mix(sets, identified.link(default_model())))
    _print_means("Everything", whole)
    for name, (loop_parts, match_parts) in VARIATIONS.items():
        varied = identified if loop_parts == LoopParts() else crawl.identify(loop_parts)
        is_same = match_parts == MatchParts() and varied.pages == identified.pages
        _print_means(name, whole if is_same else list(scores_in_mix(sets, varied.link(default_model(), match_parts))))


def run_rendered(sets: Path, scratch: Path, renderer: Path, targets: Targets) -> None:
    shops, data_set = scratch / "shops", next(own for own in SETS if own.name == RENDERED)
    subprocess.run([sys.executable, renderer, shops, sets / RENDERED], check=True)
    links = Crawl.read(shops / "crawl").identify().link(default_model())
    found = judge(labels_of(links, data_set.level), read_rows(shops / f"truth-{RENDERED}.csv"))
    least = round(score_alone(sets, data_set).f1 - TOLERATED_LOSS, 3)
    targets.at_least(f"{RENDERED} as HTML: F1", found.f1, least, f"precision {found.precision:.3f}")


def _renamed(data_set: DataSet, truth: Rows) -> Rows:
    return [row | {key: f"{data_set.name}-{row[key]}" for key in row if key.endswith("page")} for row in truth]


def _print_means(name: str, scores: Sequence[Score]) -> None:
    precision, f1 = fmean(own.precision for own in scores), fmean(own.f1 for own in scores)
    each = " ".join(f"{own.f1:.3f}" for own in scores)
    print(f"{name:<32}mean precision {precision:.3f}, mean F1 {f1:.3f}  ({each})", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--only", nargs="+", choices=(kinds := ("mixed", "parts", "rendered")), default=kinds)
    parser.add_argument("--renderer", type=Path, help="default: tools/render_shops.py beside the folder")
    options, targets = parser.parse_args(), Targets()
    with TemporaryDirectory() as folder:
        sets = unpacked(options.sets, Path(folder))
        if "rendered" in options.only:
            renderer = options.renderer or options.sets.resolve().parent / "tools" / "render_shops.py"
            run_rendered(sets, Path(folder), renderer, targets)
        if {"mixed", "parts"}.intersection(options.only):
            mixed = write_mixed(sets, Path(folder, "mixed", "crawl"))
        if "mixed" in options.only:
            run_mixed(sets, mixed, Path(folder, "mixed", "out"), targets)
        if "parts" in options.only:
            run_parts(sets, Crawl.read(mixed))
    return 0 if targets.all_met else 1


if __name__ == "__main__":
    raise SystemExit(main())
