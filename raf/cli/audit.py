"""`raf audit`: a random sample to judge, and the accuracy that the answers imply."""

import argparse
import getpass
from pathlib import Path
from typing import TYPE_CHECKING

from raf.cli.options import Commands, add_store_options, open_collection
from raf.errors import RafError
from raf.text import printable

if TYPE_CHECKING:
    from raf.review.estimates import Estimate, Findings


def add_parser(commands: Commands) -> None:
    parser = commands.add_parser(
        "audit",
        help="estimate precision and recall from a random sample that you judge",
        description="Draw a random sample of links and near misses into DIR/audit-N.csv. Judge it there or in the "
        "explorer, and this command gives the accuracy that the answers imply.",
    )
    step = parser.add_mutually_exclusive_group()
    step.add_argument("--answers", type=Path, metavar="FILE", help="the sample, with verdicts: they become decisions")
    step.add_argument("--new", action="store_true", help="draw a new sample, from the last result")
    parser.add_argument("--size", type=int, metavar="N", help="the pairs in a new sample (default: 200)")
    parser.add_argument("--precision", type=float, metavar="P", help="the precision that you want (default: 0.98)")
    parser.add_argument("--user", metavar="NAME", help="who answered (default: your login name)")
    add_store_options(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from raf.pipeline.audit import last_audit, start_audit, write_sample
    from raf.pipeline.folder import folder_of
    from raf.pipeline.review import import_decisions
    from raf.review.audit import USUAL_SIZE
    from raf.review.estimates import USUAL_PRECISION
    from raf.store.review import DecisionLog

    wanted = USUAL_PRECISION if options.precision is None else options.precision
    if not 0 < wanted <= 1:
        raise RafError(f"Give --precision as a share between 0 and 1, such as 0.98, not {wanted:g}")
    collection = open_collection(options)
    saved = None if options.new else last_audit(collection)
    if saved and options.size is not None:
        raise RafError(f"Audit {saved.audit.number} has been drawn already. Add --new for another of that size")
    if saved is None and options.answers:
        raise RafError("No sample has been drawn yet: run `raf audit` without --answers first")
    saved = saved or start_audit(collection, USUAL_SIZE if options.size is None else options.size)
    if options.answers:
        import_decisions(collection, options.answers, options.user or getpass.getuser(), skip_unanswered=True)
    audit, findings = saved.audit, saved.findings(DecisionLog(collection).holding())
    print(f"Audit {audit.number}, of job {audit.job}: {findings.answered:,} of {len(audit.pairs):,} pairs are judged")
    _print_findings(findings, wanted)
    if findings.answered < len(audit.pairs):
        if not (path := folder_of(collection, options.out) / f"audit-{audit.number}.csv").exists():
            write_sample(collection, audit, path)
        print(f"Judge them in the explorer, or write same or different under `verdict` in {printable(str(path))}")
        print("and give that file as --answers.")
    if audit.job != collection.result().job_id:
        print("A newer result has replaced the audited one. --new draws a sample of it.")


def _print_findings(findings: "Findings", wanted: float) -> None:
    if (current := findings.current) is None:
        return
    recall = "not known yet" if current.recall is None else f"{current.recall:.3f}  among the candidates"
    print(f"  Precision  {current.precision:.3f}  95% interval {_interval(current)}, from {current.judged:,} links")
    print(f"  Recall     {recall}")
    print(f"\n{'Cut-off':>9}{'Judged':>8}{'Precision':>11}{'95% interval':>16}{'Recall':>8}")
    for row in findings.by_cut_off:
        recall = "" if row.recall is None else f"{row.recall:.3f}"
        mark = "  as linked" * (row == current)
        print(f"{row.cut_off:>9.2f}{row.judged:>8,}{row.precision:>11.3f}{_interval(row):>16}{recall:>8}{mark}")
    if advised := findings.advice(wanted):
        print(f"For a precision of about {wanted:g}: raf link --min-confidence {advised.cut_off:g}")
    else:
        print(f"These answers show no cut-off that reaches a precision of {wanted:g}.")


def _interval(estimate: "Estimate") -> str:
    return "{:.3f} to {:.3f}".format(*estimate.interval) if estimate.interval else ""
