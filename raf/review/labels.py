"""The column of a table that says whether two pages show one product, in the ways that people write it."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from raf.errors import RafError
from raf.review.decisions import Verdict
from raf.tabular.read import Row, read_table

LABEL_COLUMNS = ("verdict", "same", "match", "is_match", "label")

KEPT = "kept together"
"""Stands for a verdict in the row of a `KeptLink`."""
NOT_IDENTIFIER = (Verdict.NOT_IDENTIFIER.value, "not identifier")

_SAME = (Verdict.SAME.value, "same", "match", "yes", "y", "true")
_DIFFERENT = (
    *(Verdict.DIFFERENT.value, "different", "different product", "no match", "non match", "not a match"),
    *("no", "n", "false"),
)


def read_labelled(path: Path, columns: Sequence[str]) -> list[Row]:
    """The rows of a table that has one of the `LABEL_COLUMNS`, and any of these."""
    if path.is_file() and not path.stat().st_size:
        raise RafError(f"{path} is empty. It needs a header such as page,other_page,verdict.")
    rows = read_table(path, (), list(dict.fromkeys([*LABEL_COLUMNS, *columns])))
    if rows and has_label(rows[0]):
        return rows
    for column in LABEL_COLUMNS[1:] if not rows else ():
        with suppress(RafError):
            return read_table(path, [column])  # A bare header.
    return read_table(path, LABEL_COLUMNS[:1])  # This names the missing column.


def has_label(row: Row) -> bool:
    return any(column in row for column in LABEL_COLUMNS)


def label_of(row: Row) -> str:
    return " ".join(_cell(row).casefold().replace("_", " ").replace("-", " ").split())


def says_same(row: Row) -> bool:
    with suppress(ValueError):
        if (number := float(_cell(row).replace(",", "."))) in (1, 0, -1):
            return number == 1
    if (label := label_of(row)) not in _SAME + _DIFFERENT:
        raise RafError(f"{row.where}: the verdict `{_cell(row)}` is none of: {', '.join(Verdict)}, 1, 0.")
    return label in _SAME


def _cell(row: Row) -> str:
    return next(row[column] for column in LABEL_COLUMNS if column in row)
