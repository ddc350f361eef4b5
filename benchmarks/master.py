"""Accuracy with one shop as the master, and with one shop left out and looked up, each beside a plain job.

    python -m benchmarks.master DATA_SETS_FOLDER [SET/SHOP...] [--weights FOLDER]

F1 is over the pairs of one of that shop's offers and one of another shop's. With the folder that
`benchmarks.accuracy --keep` wrote, each set has the weights that were trained without it.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import msgspec

import raf
from benchmarks.measure import Targets
from benchmarks.sets import SETS, read_labels, read_rows
from raf.match.model import MatchModel, default_model
from raf.pipeline.lookup import JUDGED_ALONE
from raf.work import batched

CASES = (
    "grocery-pl-records/frisco.pl",
    "grocery-pl-records/leclerc.rzeszow.pl",
    "abt-buy-records/abt",
    "chemicals-ru-records/bafus",
)
TOLERATED_LOSS = 0.03
"""Of F1, to a look-up, which learns far less of the shop than a job."""


class Truth:
    def __init__(self, file: Path, shop: str) -> None:
        rows = read_rows(file)
        self.own = {row["page"]: row["product"] for row in rows if row["site"] == shop}
        self.others = {row["page"]: row["product"] for row in rows if row["site"] != shop}

    def score(self, own: Mapping[str, str | None], others: Mapping[str, str]) -> tuple[float, str]:
        """F1, with precision and recall in words. Pages are taken for one product if they have one label."""
        by_label = Counter(others.get(page) for page in self.others)
        by_both = Counter((others.get(page), true) for page, true in self.others.items())
        by_truth = Counter(self.others.values())
        labelled = [(label, true) for page, true in self.own.items() if (label := own.get(page))]
        right, found = sum(by_both[pair] for pair in labelled), sum(by_label[label] for label, _ in labelled)
        true = sum(by_truth[product] for product in self.own.values())
        return 2 * right / (found + true), f"precision {right / max(found, 1):.3f}, recall {right / true:.3f}"


def compare(folder: Path, shop: str, scratch: Path, targets: Targets) -> None:
    truth, feed = Truth(folder / "truth.csv", shop), folder / "crawl" / f"{shop}.jsonl"
    others = sorted(set((folder / "crawl").iterdir()) - {feed})
    if not (plain := scratch / folder.name).exists():
        raf.link(folder / "crawl", plain, workers=1)
    labels = read_labels(plain, "product")
    job_f1, job_words = truth.score(labels, labels)
    print(f"{folder.name}, {shop}: a plain job has F1 {job_f1:.3f}, {job_words}")

    raf.link(others, out := scratch / f"{folder.name}-{shop}-master", master=feed, workers=1)
    matched = {row["page"]: row["master_id"] for row in read_rows(out / "matches.csv")}
    f1, words = truth.score({page: page for page in truth.own}, matched)
    targets.at_least("  as the master: F1", round(f1, 3), round(job_f1, 3), words)

    raf.link(others, out := scratch / f"{folder.name}-{shop}-without", workers=1)
    result, labels = raf.open_result(out), read_labels(out, "product")
    f1, words = truth.score({match.page: match.product for match in result.match(feed)}, labels)
    targets.at_least("  left out, and its feed looked up: F1", round(f1, 3), round(job_f1 - TOLERATED_LOSS, 3), words)
    requests = batched(map(json.loads, feed.read_bytes().splitlines()), JUDGED_ALONE)
    f1, words = truth.score({match.page: match.product for own in requests for match in result.match(own)}, labels)
    print(f"  with each offer judged alone: F1 {f1:.3f}, {words}")


def weights_without(name: str, folder: Path) -> MatchModel:
    origin = next(own.origin for own in SETS if own.name == name)
    return msgspec.json.decode((folder / f"without-{origin}.json").read_bytes(), type=MatchModel)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with the data sets, unpacked")
    parser.add_argument("cases", nargs="*", default=CASES, metavar="SET/SHOP")
    parser.add_argument("--weights", type=Path, metavar="FOLDER", help="default: the shipped ones")
    options, targets = parser.parse_args(), Targets()
    with TemporaryDirectory() as scratch:
        for name, shop in (case.split("/") for case in options.cases):
            model = weights_without(name, options.weights) if options.weights else default_model()
            with patch("raf.pipeline.match.default_model", return_value=model):
                compare(options.folder / name, shop, Path(scratch), targets)
    return 0 if targets.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
