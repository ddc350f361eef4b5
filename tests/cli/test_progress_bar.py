"""Progress as a real pseudo-terminal shows it, and as a log does."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import sys
import termios
from contextlib import suppress
from itertools import groupby
from types import SimpleNamespace

import pytest

import raf
from raf.cli import progress
from tests.pipeline.jobs import raf_command, run_raf, write_shops

ERASE = "\r\x1b[K"
STAGE_LINE = r"[a-z]+( \d+)? +\d+\.\d s(  [^\x1b\r]+)?"


@pytest.fixture(scope="module")
def crawls(tmp_path_factory):
    return write_shops(tmp_path_factory.mktemp("crawl"), models=6)[:3]


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    for name in ("COLUMNS", "NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")


def shown(screen):
    """All that was written to the terminal, without colours, once its other end is closed."""
    data = b""
    with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as file:  # Linux ends a terminal with an error.
        while block := file.read(4096):
            data += block
    return re.sub(r"\x1b\[[\d;]*m", "", data.decode())


def on_terminal(*arguments, columns=100, summary_start="Read"):
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    # The environment is named, since readline sets COLUMNS behind Python's back.
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": terminal}
    with subprocess.Popen(raf_command(*arguments), env=os.environ, **streams) as process:
        os.close(terminal)
        text, summary = shown(screen), process.stdout.read().decode()
    assert process.returncode == 0, text
    assert summary.startswith(summary_start) and "\x1b" not in summary
    return text


def test_long_stages_show_a_bar_and_leave_one_plain_line_each(crawls, tmp_path):
    text = on_terminal("link", *crawls, "--out", tmp_path, "--workers", 2, columns=90)
    for stage, step in (("ingest", "shards read"), ("offers", "pages read"), ("match", "pages scored")):
        assert re.search(rf"{stage} +[\d.]+ s  ━+ -:--:-- left +0 of [\d,]+ {step}", text)
        assert re.search(rf"{stage} +[\d.]+ s  ━+ 0:00:00 left  ([\d,]+) of \1 {step}", text)
    assert max(map(len, re.split(r"\r\x1b\[K|\r\n", text))) < 90
    left = [line.rpartition(ERASE)[2] for line in text.removesuffix("\r\n").split("\r\n")]
    assert all(re.fullmatch(STAGE_LINE, line) and "left" not in line for line in left)
    assert [line.split()[0] for line in left[:3]] == ["plan", "ingest", "offers"]


def test_quiet_shows_nothing_on_a_terminal(crawls, tmp_path):
    assert on_terminal("link", *crawls, "--out", tmp_path, "--workers", 1, "--quiet") == ""


def test_a_log_gets_no_bar_even_where_colours_are_forced(crawls, tmp_path, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    log = run_raf("link", *crawls, "--out", tmp_path, "--workers", 1).stderr
    assert all(re.fullmatch(STAGE_LINE, line) for line in log.splitlines())
    assert re.search(r"^offers +[\d.]+ s$", log, re.MULTILINE) and re.search(r"^match +[\d.]+ s$", log, re.MULTILINE)


def frames(monkeypatch, counts, columns=80, encoding="utf-8"):
    """What a terminal is shown for counts that are each told at a given second."""
    screen, terminal = pty.openpty()
    clock = SimpleNamespace(monotonic=lambda: 0)
    with os.fdopen(terminal, "w", encoding=encoding) as stderr, monkeypatch.context() as patch:
        patch.setenv("COLUMNS", str(columns))
        patch.setenv("NO_COLOR", "1")
        patch.setattr(sys, "stderr", stderr)
        patch.setattr(progress, "time", clock)
        with progress.showing_progress(quiet=False) as listeners:
            listeners.progress("match", "")
            for second, *count in counts:
                clock.monotonic = lambda second=second: second
                listeners.meter(*count)
        stderr.flush()
        text = os.read(screen, 4096).decode()
        while not text.endswith("\n"):
            text += os.read(screen, 4096).decode()
    os.close(screen)
    return text.split(ERASE)[2:-1]


def test_the_time_left_follows_the_speed_of_the_step(monkeypatch):
    counts = [(0, "searching", 0, 0), (50, "pairs", 0, 400), (80, "pairs", 100, 400), (80.01, "pairs", 101, 400)]
    assert frames(monkeypatch, counts, columns=76) == [
        "match            0.0 s  searching",
        "match           50.0 s                       -:--:-- left    0 of 400 pairs",
        "match           80.0 s  ━━━━━                0:01:30 left  100 of 400 pairs",
    ]


def test_a_narrow_terminal_loses_the_bar_before_the_time(monkeypatch):
    counts = [(0, "pairs", 0, 4), (10, "pairs", 2, 4)]
    assert frames(monkeypatch, counts, columns=40)[-1] == "match           10.0 s  0:00:10 left  2"


def test_a_terminal_that_knows_only_ascii_gets_dashes(monkeypatch):
    assert " s  -----" in frames(monkeypatch, [(0, "pairs", 0, 4), (10, "pairs", 2, 4)], encoding="ascii")[-1]


def test_building_a_catalogue_shows_a_bar_too(crawls, tmp_path):
    raf.link(crawls, tmp_path, workers=1)
    text = on_terminal("catalog", "--out", tmp_path, summary_start="Aligned")
    assert re.search(r"catalog +[\d.]+ s  ━+ 0:00:00 left  ([\d,]+) of \1 pages fused", text)


def test_every_counted_step_rises_from_nothing_to_its_total(crawls, tmp_path):
    told = []
    summary = raf.link(crawls, tmp_path, workers=1, meter=lambda *count: told.append(count))
    totals = {}
    for (step, total), counts in groupby(told, lambda count: (count[0], count[2])):
        done = [count[1] for count in counts]
        assert done == sorted(done) and (done[0], done[-1]) == (0, total), step
        totals[step] = total
    assert totals["shards read"] == len(crawls)
    assert {totals[f"pages {done}"] for done in ("read", "scored", "grouped", "written")} == {summary.counts.pages}
