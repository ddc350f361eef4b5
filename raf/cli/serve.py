"""`raf serve`: the explorer, on this machine only."""

import argparse
import getpass
from contextlib import suppress
from functools import partial

from raf.cli.options import Commands, add_store_options, open_collection

DEFAULT_PORT = 8000
_PORTS = range(65536)


def add_parser(commands: Commands) -> None:
    parser = commands.add_parser(
        "serve",
        help="browse and correct the result in a web browser",
        description="Serve the explorer on 127.0.0.1 until Ctrl-C. It always shows the last finished result.",
    )
    parser.add_argument(
        "--port", type=_port, default=DEFAULT_PORT, metavar="N", help="0 takes a free one (default: %(default)s)"
    )
    parser.add_argument("--user", metavar="NAME", help="stored with your decisions (default: your login name)")
    add_store_options(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from raf.api import link
    from raf.pipeline.browse import overview
    from raf.web.explorer.local import create_local_app, serve
    from raf.web.explorer.local_jobs import LocalApplier

    collection = open_collection(options)
    overview(collection.result())  # Builds the index now, and not while the first page loads.
    link_again = partial(link, (), options.out, db=options.db, collection=options.collection)
    app = create_local_app(collection, options.user or getpass.getuser(), LocalApplier(collection, link_again))
    with suppress(KeyboardInterrupt):
        serve(app, options.port, lambda url: print(f"The explorer is at {url} (Ctrl-C stops it)", flush=True))


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) not in _PORTS:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to {_PORTS[-1]}")
    return int(text)
