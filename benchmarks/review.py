"""What answers in the review queue teach, and whether an audit's interval holds the truth.

    python -m benchmarks.review DATA_SETS_FOLDER [--weights FILE] [--only queue|audit] [--set NAME]

The truth files play the reviewer. The shipped weights were trained on these sets, so little is left for answers to
teach. For what a new collection gains, give weights that were trained without the set.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import combinations, islice
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from unittest.mock import patch

import msgspec

import raf
from benchmarks.measure import Targets
from raf.match.model import MatchModel, default_model
from raf.page.model import PageRef
from raf.pipeline.folder import find_collection
from raf.pipeline.review import enter_decisions, now
from raf.pipeline.review_queue import review_queue
from raf.resolve.linkage import MIN_CONFIDENCE
from raf.resolve.result import PageLink
from raf.review.audit import USUAL_SIZE, draw_audit
from raf.review.decisions import Decision, NamedPage, Verdict
from raf.review.estimates import estimate
from raf.tabular.read import read_table

SETS = ("grocery-pl-records", "chemicals-ru-records", "amazon-google-records")
AUDITED_SETS = ("grocery-pl-records", "amazon-google-records")
"""Their truth is complete, so every drawn pair has an answer."""

ROUNDS, ANSWERS_A_ROUND = 4, 50
"""The decisions are applied after each round, which draws the queue anew."""
AUDITS = 100

Pair = frozenset[PageRef]
Truth = Mapping[PageRef, str]


def read_truth(folder: Path, links: Iterable[PageLink]) -> Truth:
    labels = {row["page"]: row["product"] for row in read_table(folder / "truth.csv", ["page", "product"])}
    return {link.ref: labels[link.name] for link in links if link.name in labels}


def pairs_within(labels: Truth) -> set[Pair]:
    groups = defaultdict(list)
    for ref, label in labels.items():
        groups[label or ref].append(ref)
    return {frozenset((a, b)) for refs in groups.values() for a, b in combinations(refs, 2) if a.site != b.site}


def found_pairs(out: Path, truth: Truth) -> set[Pair]:
    return pairs_within({link.ref: link.product for link in raf.open_result(out).links() if link.ref in truth})


def answer_queue(out: Path, truth: Truth, judged: set[Pair]) -> None:
    """A question that the truth does not cover is skipped."""
    collection = find_collection(out)
    questions = (q for q in review_queue(collection.result()) if q.pair not in judged and q.pair <= truth.keys())
    for question in list(islice(questions, ANSWERS_A_ROUND)):
        verdict = Verdict.SAME if truth[question.page] == truth[question.other] else Verdict.DIFFERENT
        pair = NamedPage(question.page, question.page.key), NamedPage(question.other, question.other.key)
        enter_decisions(collection, [Decision(verdict, "truth", now(), (pair,))], "truth")
        judged.add(question.pair)


def check_teaching(name: str, out: Path, truth: Truth) -> float:
    """The share by which wrong and missed pairs fall, of those that were not judged."""
    true, judged = pairs_within(truth), set[Pair]()
    before = found_pairs(out, truth) ^ true
    for _ in range(ROUNDS):
        answer_queue(out, truth, judged)
        raf.link((), out, workers=1)
    after, seen = found_pairs(out, truth) ^ true, {page for pair in judged for page in pair}

    def fall(what: str, is_counted: Callable[[Pair], bool]) -> float:
        old, new = (sum(map(is_counted, errors)) for errors in (before, after))
        print(f"{name}, {len(judged)} answers: errors on {what} {old:,} -> {new:,} ({new / old - 1:+.1%})", flush=True)
        return 1 - new / old

    fall("all pairs", lambda _: True)
    fall("pairs of pages never shown", seen.isdisjoint)
    return fall("pairs not judged", lambda pair: pair not in judged)


def check_audits(name: str, out: Path, truth: Truth, targets: Targets) -> None:
    links, found, true = list(raf.open_result(out).links()), found_pairs(out, truth), pairs_within(truth)
    precision, held, widths, recalls = len(found & true) / len(found), 0, [], []
    for seed in range(AUDITS):
        audit = draw_audit(links, USUAL_SIZE, seed, job=0)
        current = estimate(audit, {pair.pair: pair.pair in true for pair in audit.pairs}, MIN_CONFIDENCE).current
        assert current and current.interval and current.recall
        held += current.interval[0] <= precision <= current.interval[1]
        widths.append(current.interval[1] - current.interval[0])
        recalls.append(current.recall)
    basis = (
        f"precision {precision:.3f}, mean width {mean(widths):.3f}; recall {len(found & true) / len(true):.3f}, "
        f"estimated among the candidates {mean(recalls):.3f} ({min(recalls):.3f} to {max(recalls):.3f})"
    )
    targets.at_least(f"{name}: intervals that hold, of {AUDITS}", held, 90, basis)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path, help="the folder with the unpacked data sets")
    parser.add_argument("--weights", type=Path, action="append", metavar="FILE", help="once, or once for each set")
    parser.add_argument("--set", choices=SETS, action="append", dest="names", help="default: all three")
    parser.add_argument("--only", choices=("queue", "audit"))
    options = parser.parse_args()
    names, targets, falls = options.names or SETS, Targets(), []
    models = [msgspec.json.decode(path.read_bytes(), type=MatchModel) for path in options.weights or ()]
    if len(models) not in (0, 1, len(names)):
        parser.error("give --weights once, or once for each set")
    for name, model in zip(names, (models or [default_model()]) * len(names), strict=False):
        with TemporaryDirectory() as scratch, patch("raf.pipeline.match.default_model", return_value=model):
            raf.link(options.sets / name / "crawl", out := Path(scratch), workers=1)
            truth = read_truth(options.sets / name, raf.open_result(out).links())
            if options.only != "queue" and name in AUDITED_SETS:
                check_audits(name, out, truth, targets)
            if options.only != "audit":
                falls.append(check_teaching(name, out, truth))
    if falls:
        targets.at_least("fall of errors on pairs not judged, mean", mean(falls), 0.2)
    return 0 if targets.all_met else 1


if __name__ == "__main__":
    raise SystemExit(main())
