"""The options that commands share."""

import argparse
from typing import TYPE_CHECKING, TypeAlias

from raf import DEFAULT_OUT

if TYPE_CHECKING:
    from raf.store.collection import Collection

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_store_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("store")
    group.add_argument("--out", metavar="DIR", help=f"the output folder (default: {DEFAULT_OUT})")
    group.add_argument("--db", metavar="URL", help="a postgresql:// or sqlite:/// URL (default: a file in DIR)")
    group.add_argument("--collection", metavar="NAME", help="one of the database's collections (default: that of DIR)")


def add_workers_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workers", type=_positive, metavar="N", help="processes to use (default: one for each core)")


def add_job_options(parser: argparse.ArgumentParser) -> None:
    add_workers_option(parser)
    parser.add_argument("--quiet", action="store_true", help="show no progress, only the summary")
    add_store_options(parser)


def open_collection(options: argparse.Namespace) -> "Collection":
    """The existing collection that the store options name."""
    from raf.pipeline.folder import find_collection

    return find_collection(options.out, options.db, options.collection)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)
