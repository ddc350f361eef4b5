import csv
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from raf.tabular.cells import escape, unescape
from raf.tabular.read import read_table
from raf.tabular.write import RowGroups, write_csv
from raf.text import printable, storable

seeded = settings(derandomize=True, database=None, deadline=None)
cells = st.text("'=+-@1.a \t\r\n\",;é", max_size=6)


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "＝1", "-", "'=1", "-5\n=1"])
def test_a_formula_is_escaped(cell):
    assert escape(cell) == f"'{cell}"


@pytest.mark.parametrize("cell", ["-5", "+1.50", "-1,299.00", "-.5", "-1e-3", "0074101234567", "KT-200", "'90s", ""])
def test_numbers_and_plain_text_are_left_alone(cell):
    assert escape(cell) == unescape(cell) == cell


@seeded
@given(cells)
def test_the_escape_is_reversible(cell):
    assert unescape(escape(cell)) == cell


@seeded
@given(st.lists(cells.map(str.strip) | st.just('="1"'), max_size=8))
def test_what_is_written_is_read_back(tmp_path_factory, values):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    write_csv(path, ["row", "value"], enumerate(values))
    assert [row["value"] for row in read_table(path, ["row", "value"])] == values
    with path.open(newline="") as file:
        assert not any(row[1].startswith(("=", "@")) for row in csv.reader(file))


@seeded
@given(st.lists(st.tuples(cells, st.lists(st.tuples(cells, cells), max_size=3), cells), max_size=4))
def test_rows_in_groups_are_escaped_and_quoted_like_any_others(tmp_path_factory, groups):
    path = tmp_path_factory.getbasetemp() / "groups.csv"
    rows = [(first, *pair, last) for first, pairs, last in groups for pair in pairs]
    write_csv(path, "abcd", RowGroups(groups))
    with path.open(newline="") as file:
        assert list(csv.reader(file))[1:] == [list(map(escape, row)) for row in rows]
    assert list(RowGroups(groups)) == rows


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "links.csv"
    write_csv(path, ["a", "b"], [(None, -0.5)])
    with pytest.raises(ZeroDivisionError):
        write_csv(path, ["a"], ([1 / number] for number in (1, 0)))
    assert (path.read_text(), list(tmp_path.iterdir())) == ("a,b\n,-0.5\n", [path])


def test_the_draft_of_a_killed_writer_is_removed_in_time(tmp_path):
    stale, live = tmp_path / ".links.csv.0badf00d.tmp", tmp_path / ".links.csv.12345678.tmp"
    stale.touch()
    live.touch()
    os.utime(stale, (0, 0))
    write_csv(tmp_path / "links.csv", ["a"], [])
    assert (stale.exists(), live.exists()) == (False, True)


def test_a_terminal_shows_crawled_text_and_does_not_obey_it():
    assert printable("Größe\x1b[2J\r\n\x9b\u202e") == r"Größe\x1b[2J\r\n\x9b\u202e"
    assert printable("A long title", 7) == "A long…"


def test_any_text_can_be_stored():
    assert storable("é\0\ud83d").encode() == "é\ufffd\\ud83d".encode()
