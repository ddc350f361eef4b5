"""`raf decisions`: list, undo, export and import what reviewers decided."""

import argparse
import getpass
from pathlib import Path
from typing import TYPE_CHECKING

from raf.cli.options import Commands, add_store_options, open_collection
from raf.text import printable

if TYPE_CHECKING:
    from raf.review.decisions import Entry

_NEXT_STEP = "The result changes with the next `raf link`."


def add_parser(commands: Commands) -> None:
    parser = commands.add_parser(
        "decisions",
        help="list, undo, export and import review decisions",
        description="Review decisions are made in the explorer or imported, and hold in every later run.",
    )
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    listing = actions.add_parser("list", help="print every decision, oldest first")
    undoing = actions.add_parser("undo", help="take a decision back")
    undoing.add_argument("number", type=int, metavar="NUMBER", help="as `raf decisions list` prints it")
    exporting = actions.add_parser("export", help="write the decisions that hold as CSV")
    importing = actions.add_parser("import", help="enter a table of decisions or labelled pairs: all, or none")
    for action in (exporting, importing):
        action.add_argument("file", type=Path, metavar="FILE")
    for action in (undoing, importing):
        action.add_argument("--user", metavar="NAME", help="who does it (default: your login name)")
    for action, run in ((listing, _list), (undoing, _undo), (exporting, _export), (importing, _import)):
        add_store_options(action)
        action.set_defaults(run=run)


def _list(options: argparse.Namespace) -> None:
    from raf.pipeline.review import decision_states
    from raf.store.review import DecisionLog

    entries = DecisionLog(collection := open_collection(options)).entries()
    states = decision_states(collection, entries)
    lines = (line for entry in entries for line in _describe(entry, states[entry.number]))
    print("\n".join(map(printable, lines)) or "No decisions yet.")


def _undo(options: argparse.Namespace) -> None:
    from raf.store.review import DecisionLog

    DecisionLog(open_collection(options)).undo(options.number, options.user or getpass.getuser())
    print(f"Decision {options.number} is undone. {_NEXT_STEP}")


def _export(options: argparse.Namespace) -> None:
    from raf.pipeline.review import export_decisions

    rows = export_decisions(open_collection(options), options.file)
    print(f"Rows written to {printable(str(options.file))}: {rows:,}")


def _import(options: argparse.Namespace) -> None:
    from raf.pipeline.review import import_decisions

    count = import_decisions(open_collection(options), options.file, options.user or getpass.getuser())
    print(f"New decisions: {count:,}. {_NEXT_STEP}" if count else "The file holds no new decision.")


def _describe(entry: "Entry", state: str) -> list[str]:
    decision = entry.decision
    notes = [decision.who, f"{decision.when:%Y-%m-%d %H:%M} UTC"]
    notes += [f"undone by {entry.undone_by}"] * (not entry.holds) + [state] * (state != "undone")
    subjects = [f"{page.name}  and  {other.name}" for page, other in decision.pairs] or [decision.identifier]
    return [f"{entry.number:<5}{decision.verdict} ({', '.join(notes)})", *(f"     {line}" for line in subjects)]
