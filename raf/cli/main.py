"""The `raf` command."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from typing import NoReturn

from raf.errors import RafError
from raf.text import printable

COMMANDS = (
    *("link", "match", "explain", "evaluate", "audit", "export", "crawls", "skipped", "withdraw"),
    *("catalog", "serve", "decisions", "train", "extract", "up", "example"),
)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {printable(message)} (see {self.prog} --help)\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_arguments: object) -> NoReturn:
        from importlib.metadata import version

        print(f"raf {version('raf')}")
        parser.exit()


def main(arguments: Sequence[str] | None = None) -> int:
    parser = Parser(prog="raf", description="Link the product pages of many shops, with no labels and no rules.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        import_module(f"raf.cli.{name}").add_parser(commands)
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Crawled text may not fit the terminal's encoding.
    # Jobs run in parallel by processes. The threads that NumPy would start in each only burn time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # Or Python searches all that is left for cycles, just before it exits.
    try:
        status = options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (RafError, OSError) as error:
        print(f"raf: {printable(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("raf: interrupted", file=sys.stderr)
        return 130
    return int(status or 0)
