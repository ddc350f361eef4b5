"""The time and memory of a command, and figures printed beside their targets."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil

_STAGE = re.compile(r"^([a-z]+)( \d+)? +(\d+\.\d) s", re.MULTILINE)


class Usage(NamedTuple):
    wall: float
    cpu: float
    """Of the process and its workers together. A database server's is not in it."""
    peak_mb: float
    """Of the largest single process."""
    output: str
    own_cpu: float
    """Of the first process alone. With several workers, that is what only one can do."""

    def stages(self) -> dict[str, float]:
        """The wall time of each stage of `raf link`, with the iterations added up."""
        seconds: dict[str, float] = {}
        for (stage, _), last in {(stage, n): took for stage, n, took in _STAGE.findall(self.output)}.items():
            seconds[stage] = seconds.get(stage, 0) + float(last)
        return seconds


def measure(*command: str | Path | int) -> Usage:
    with TemporaryFile("w+") as log:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        own = psutil.Process(process.pid).cpu_times()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    if process.returncode:
        raise SystemExit(f"The command ended with {process.returncode}:\n{output}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Usage(wall, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6, output, own.user + own.system)


def measure_raf(*arguments: str | Path | int) -> Usage:
    return measure(sys.executable, "-m", "raf", *arguments)


def folder_bytes(folder: Path, pattern: str = "*") -> int:
    return sum(file.stat().st_size for file in folder.rglob(pattern) if file.is_file())


class Targets:
    """Prints each figure as it comes, and remembers whether all met their targets."""

    def __init__(self) -> None:
        self.all_met = True

    def at_most(self, name: str, value: float, limit: float, basis: str = "") -> None:
        self._print(name, value, f"<= {limit:g}", value <= limit, basis)

    def at_least(self, name: str, value: float, limit: float, basis: str = "") -> None:
        self._print(name, value, f">= {limit:g}", value >= limit, basis)

    def _print(self, name: str, value: float, target: str, is_met: bool, basis: str) -> None:
        self.all_met &= is_met
        print(f"{name:<52}{value:>9.3f}  {target:<9}{'ok' if is_met else 'MISSED':<8}{basis}", flush=True)
