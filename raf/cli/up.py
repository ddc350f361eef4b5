"""`raf up`: Postgres and Airflow, in the foreground."""

import argparse
import signal
from importlib.util import find_spec
from typing import TYPE_CHECKING, NoReturn

from raf.cli.options import Commands
from raf.errors import RafError

if TYPE_CHECKING:
    from raf.server.stack import Stack

STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")


def add_parser(commands: Commands) -> None:
    parser = commands.add_parser(
        "up",
        help="run Postgres and Airflow until Ctrl-C",
        description="Run Postgres and Airflow on loopback, with RAF's DAGs and plugin, until Ctrl-C.",
        epilog="The user is admin. The password is $RAF_ADMIN_PASSWORD, else one that is generated and kept.",
    )
    parser.add_argument(
        "--home", metavar="DIR", help="folder for the inbox, results and data (default: $RAF_HOME, else ~/raf-home)"
    )
    parser.add_argument("--port", metavar="N", type=_port, default=8080, help="Airflow's port (default: 8080)")
    parser.add_argument("--db", metavar="URL", help="a Postgres database to use in place of a private server")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    if find_spec("airflow") is None:
        raise RafError("Airflow is not installed: run `make up`, or `pip install '.[airflow]'` in RAF's source folder")

    from raf.airflow.home import Home
    from raf.server.stack import running_stack

    home = Home.at(options.home)
    for name in STOP_SIGNALS:
        is_under_nohup = name == "SIGHUP" and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        if not is_under_nohup:
            signal.signal(signal.Signals[name], _stop)
    print(f"Starting in {home.path}. This takes about half a minute.", flush=True)
    try:
        with running_stack(home, options.port, options.db) as stack:
            print(_welcome(stack), flush=True)
            stack.watch()
    except KeyboardInterrupt:
        print("\nStopped. The next start finds the data.")


def _welcome(stack: "Stack") -> str:
    return f"""
Airflow is ready at {stack.airflow.url}
  user      admin
  password  {stack.airflow.password}
  inbox     {stack.home.inbox}

Trigger the DAG raf_link and open the run's Progress tab. Ctrl-C stops everything."""


def _stop(*_: object) -> NoReturn:
    """Stopping takes seconds and has a limit. A second Ctrl-C would only cut it short, and leave things running."""
    for name in STOP_SIGNALS:
        signal.signal(signal.Signals[name], signal.SIG_IGN)
    raise KeyboardInterrupt


def _port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**16:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port: give a number from 1 to 65535")
    return int(text)
