"""Accuracy on the public data sets, beside Splink, and what each stage adds.

    python -m benchmarks.accuracy DATA_SETS_FOLDER [--check]

The folder holds the sets, unpacked or as .tar.xz. The crawl of HTML shops is made by tools/render_shops.py, which
lies beside that folder. With --check only RAF's own table is run, and a figure below its floor fails the command.
"""

import argparse
import csv
import re
import subprocess
import sys
import tarfile
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.ablation import STAGES, Labels, ablate, link_with_fake_identifiers, read_sheets
from benchmarks.measure import Targets, measure, measure_raf
from raf.evaluation.scoring import Judged, Score, score


class Case(NamedTuple):
    name: str
    level: str
    precision: float
    f1: float
    """The floors: a little under what is measured, and never under what the project set out to reach."""


CASES = (
    Case("camera-pages", "product", 0.985, 0.975),
    Case("modern-pages", "product", 0.99, 0.92),
    Case("abt-buy-records", "product", 0.98, 0.88),
    Case("monitor-records", "model", 0.985, 0.96),
    Case("camera-records", "model", 0.99, 0.99),
)
RENDERED = ("monitor-records", "camera-records")
RENDERED_PRECISION = 0.98
TOLERATED_LOSS = 0.02
"""Of F1, to HTML around the records, to fake identifiers, and to starting from ten seeds."""


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def judge(labels: Labels, truth: Path) -> Score:
    return score([Judged(r["page"], r["site"], r["product"], labels.get(r["page"], "")) for r in read_rows(truth)])


def read_labels(out: Path, level: str) -> Labels:
    return {row["page"]: row[level] for row in read_rows(out / "links.csv")}


def unpack(folder: Path, scratch: Path) -> Path:
    if all((folder / case.name).is_dir() for case in CASES):
        return folder
    for case in CASES:
        with tarfile.open(folder / f"{case.name}.tar.xz") as archive:
            archive.extractall(scratch, filter="data")
    return scratch


def check_sets(sets: Path, scratch: Path, targets: Targets) -> dict[str, Score]:
    """Each set's score, by the command that users run."""
    results = {}
    for case in CASES:
        measure_raf("link", sets / case.name / "crawl", "--out", scratch / f"{case.name}-out")
        found = judge(read_labels(scratch / f"{case.name}-out", case.level), sets / case.name / "truth.csv")
        targets.at_least(f"{case.name}, {case.level}: precision", found.precision, case.precision)
        targets.at_least(f"{case.name}, {case.level}: F1", found.f1, case.f1, f"recall {found.recall:.3f}")
        results[case.name] = found
    return results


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


def check_ten_seeds(sets: Path, scratch: Path, default: Score, targets: Targets) -> None:
    """The seeds are ten part numbers taken at even steps from the default run's identifiers."""
    found = read_rows(scratch / "monitor-records-out" / "identifiers.csv")
    parts = sorted({row["identifier"] for row in found if row["kind"] == "part"})
    (scratch / "seeds.txt").write_text("\n".join(parts[len(parts) // 20 :: len(parts) // 10][:10]), encoding="utf-8")
    crawl, out = sets / "monitor-records" / "crawl", scratch / "seeded"
    measure_raf("link", crawl, "--seeds", scratch / "seeds.txt", "--out", out)
    seeded = judge(read_labels(out, "model"), sets / "monitor-records" / "truth.csv")
    targets.at_least("monitor-records from ten seeds: F1", seeded.f1, round(default.f1 - TOLERATED_LOSS, 3))


def check_rendered(shops: Path, own: dict[str, Score], targets: Targets) -> dict[str, Score]:
    measure_raf("link", shops / "crawl", "--out", shops / "out")
    labels = read_labels(shops / "out", "model")
    scores = {name: judge(labels, shops / f"truth-{name}.csv") for name in RENDERED}
    for name, found in scores.items():
        targets.at_least(f"{name} as HTML: precision", found.precision, RENDERED_PRECISION)
        targets.at_least(f"{name} as HTML: F1", found.f1, round(own[name].f1 - TOLERATED_LOSS, 3))
    return scores


def check_fake_identifiers(shops: Path, clean: dict[str, Score], targets: Targets) -> None:
    labels = link_with_fake_identifiers(shops / "crawl")
    for name in RENDERED:
        found = judge(labels, shops / f"truth-{name}.csv")
        targets.at_least(f"{name} as HTML, fake ids: F1", found.f1, round(clean[name].f1 - TOLERATED_LOSS, 3))


def compare_splink(sets: Path, scratch: Path, own: dict[str, Score]) -> None:
    print(f"\n{'':<18}{'RAF F1':>8}{'Splink F1':>11}{'at its best threshold':>23}")
    for case in CASES:
        if case.name.endswith("-records"):
            output = scratch / f"{case.name}-splink.csv"
            measure(sys.executable, "-m", "benchmarks.splink_rival", sets / case.name / "crawl", output)
            rows, truth = read_rows(output), sets / case.name / "truth.csv"
            scores = {key: judge({row["page"]: row[key] for row in rows}, truth).f1 for key in rows[0] if key != "page"}
            print(f"{case.name:<18}{own[case.name].f1:>8.3f}{scores['0.9']:>11.3f}{max(scores.values()):>23.3f}")


def print_ablation(sets: Path) -> None:
    print(f"\n{'Precision, F1':<26}" + "".join(f"{case.name:>17}" for case in CASES))
    columns = []
    for case in CASES:
        stages = ablate(read_sheets(sets / case.name / "crawl"), case.level)
        columns.append([judge(labels, sets / case.name / "truth.csv") for labels in stages])
    for stage, row in zip(STAGES, zip(*columns, strict=True), strict=True):
        print(f"{stage:<26}" + "".join(f"{found.precision:>11.3f}{found.f1:>6.3f}" for found in row))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--renderer", type=Path, help="default: tools/render_shops.py beside the folder")
    parser.add_argument("--seed", default="1", help="for the renderer")
    options = parser.parse_args()
    renderer = options.renderer or options.sets.resolve().parent / "tools" / "render_shops.py"
    targets = Targets()
    with TemporaryDirectory() as folder:
        scratch, shops = Path(folder), Path(folder, "shops")
        sets = unpack(options.sets, scratch)
        own = check_sets(sets, scratch, targets)
        check_identifiers(scratch / "camera-pages-out", sets / "camera-pages" / "identifiers.csv", targets)
        check_ten_seeds(sets, scratch, own["monitor-records"], targets)
        if renderer.is_file():
            command = [sys.executable, renderer, shops, *(sets / name for name in RENDERED), "--seed", options.seed]
            subprocess.run(command, check=True)
            check_fake_identifiers(shops, check_rendered(shops, own, targets), targets)
        else:
            print(f"The rows for HTML shops are left out, as there is no {renderer}. Name it with --renderer.")
        if not options.check:
            compare_splink(sets, scratch, own)
            print_ablation(sets)
    return 0 if targets.all_met else 1


if __name__ == "__main__":
    raise SystemExit(main())
