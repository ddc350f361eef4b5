"""Server programs that run beside us, on loopback, and never outlive us."""

import signal
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from raf.errors import RafError

LOOPBACK = "127.0.0.1"

START_SECONDS = 600
"""Airflow answers within a minute on a laptop. A program that dies is noticed at once, so patience costs nothing."""

STOP_SECONDS = 8
"""Time for a clean shutdown. After it a program is killed, which the stages and Postgres are built to survive."""

POLL_SECONDS = 0.2

# Waits on a pipe that only we hold open, so it fires even when we are killed outright.
WATCHDOG = 'read -r _; kill -s "$0" -- "-$1"'


class Service:
    """A program in a process group of its own, with its output in a log file.

    The group keeps a Ctrl-C in the terminal from reaching it, so that its owner decides the order of stopping.
    """

    def __init__(
        self,
        name: str,
        command: Sequence[str | Path],
        log: Path,
        stop_signal: signal.Signals = signal.SIGTERM,
        **popen_options: Any,
    ) -> None:
        self.name, self.log, self._stop_signal = name, log, stop_signal
        with log.open("ab") as output:
            self._log_start = output.tell()
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True, **popen_options
            )
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", WATCHDOG, stop_signal.name.removeprefix("SIG"), str(self.process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def __enter__(self) -> "Service":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def check(self) -> None:
        """Raise if the program has ended."""
        if self.process.poll() is not None:
            raise self._failure("stopped")

    def wait_until(self, is_ready: Callable[[], bool], *also_needed: "Service") -> None:
        deadline = time.monotonic() + START_SECONDS
        while not is_ready():
            for service in (self, *also_needed):
                service.check()
            if time.monotonic() > deadline:
                raise self._failure(f"was not ready after {START_SECONDS} seconds")
            time.sleep(POLL_SECONDS)

    def finish(self) -> None:
        """Wait for a program that does one thing and ends, and raise if it failed."""
        if self.process.wait() != 0:
            raise self._failure("failed")

    def stop(self) -> None:
        """Ask the program to stop, then kill whatever is left of it and of its descendants."""
        # Airflow gives each task a process group of its own, so killing our group would miss the tasks.
        descendants = self._descendants()
        self.process.send_signal(self._stop_signal)
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(STOP_SECONDS)
        self.kill(*descendants)

    def kill(self, *former_descendants: psutil.Process) -> None:
        descendants = [*former_descendants, *self._descendants()]
        self.process.kill()
        for descendant in descendants:
            with suppress(psutil.Error):
                descendant.kill()
        self.process.wait()
        if self._watchdog.returncode is None:
            self._watchdog.kill()
            self._watchdog.communicate()

    def _descendants(self) -> list[psutil.Process]:
        if self.process.poll() is not None:
            return []
        return list(psutil.Process(self.process.pid).children(recursive=True))

    def _failure(self, what: str) -> RafError:
        lines = self.log.read_bytes()[self._log_start :].decode(errors="replace").strip().splitlines()
        errors = [line for line in lines if "error" in line.lower() or "FATAL" in line]
        cause = (errors or lines or ["it printed nothing"])[-1].strip()
        return RafError(f"{self.name} {what}: {cause} (see {self.log})")


def free_port(preferred: int = 0) -> int:
    """A loopback port that nothing listens on: `preferred` if it is free, else any."""
    with socket.socket() as probe:
        # As servers do, so that the closed connections of their last run don't count as a listener.
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((LOOPBACK, preferred))
        except OSError:
            probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])
