"""The column of a table that says whether two pages show one product, in the ways that people write it."""

from collections.abc import Sequence
from pathlib import Path

from raf.errors import RafError
from raf.review.decisions import Verdict
from raf.tabular.read import Row, read_table

LABEL_COLUMNS = ("verdict", "same", "match", "is_match", "label")

KEPT = "kept together"
"""Stands for a verdict in the row of a `KeptLink`."""
NOT_IDENTIFIER = (Verdict.NOT_IDENTIFIER.value, "not identifier")

_SAME = (Verdict.SAME.value, "same", "match", "yes", "y", "true", "1", "1.0")
_DIFFERENT = (
    *(Verdict.DIFFERENT.value, "different", "different product", "no match", "non match", "not a match"),
    *("no", "n", "false", "0", "0.0"),
)


def read_labelled(path: Path, columns: Sequence[str]) -> list[Row]:
    """The rows of a table that has one of the `LABEL_COLUMNS`, and any of these."""
    rows = read_table(path, (), list(dict.fromkeys([*LABEL_COLUMNS, *columns])))
    if rows and has_label(rows[0]):
        return rows
    return read_table(path, LABEL_COLUMNS[:1])  # This names the missing column, unless the file is a bare header.


def has_label(row: Row) -> bool:
    return any(column in row for column in LABEL_COLUMNS)


def label_of(row: Row) -> str:
    return " ".join(_cell(row).casefold().replace("_", " ").replace("-", " ").split())


def says_same(row: Row) -> bool:
    if _cell(row) == "-1":  # As classifiers are taught.
        return False
    if (label := label_of(row)) not in _SAME + _DIFFERENT:
        raise RafError(f"{row.where}: the verdict `{_cell(row)}` is none of: {', '.join(Verdict)}, 1, 0.")
    return label in _SAME


def _cell(row: Row) -> str:
    return next(row[column] for column in LABEL_COLUMNS if column in row)
