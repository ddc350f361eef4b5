"""CSV feeds: a header that names the fields, and one record a row."""

import re
from collections.abc import Iterator
from itertools import chain
from statistics import median_low
from typing import IO

from raf.crawl import reasons
from raf.crawl.captures import IDENTIFYING_FIELDS, record_capture
from raf.crawl.entry import Entry
from raf.crawl.limits import check_bad_run
from raf.crawl.model import Capture, Skip
from raf.crawl.reasons import Refused
from raf.tabular.cells import column_name
from raf.tabular.rows import SEPARATORS, Line, Sheet, below
from raf.values.numbers import is_rounded

_RESULT_COLUMNS = (
    {"page", "product"},
    {"page", "model"},
    {"page", "identifier"},
    {"attribute", "site"},
    {"page", "value"},
)
_VALUE_NOT_NAME = re.compile(r"[\d.,]{5,}|https?://\S*")


def read_csv_feed(stream: IO[bytes], entry: Entry) -> Iterator[Capture | Skip]:
    sheet = Sheet(stream)
    separator = max(SEPARATORS, key=lambda separator: _fit(sheet.top(separator)))
    header = _header(sheet.top(separator))
    site, bad_run, rounded, number = entry.feed_site, 0, "", 0
    needs_site = _names_sites(header, sheet.top(separator))
    for number, line in enumerate(below(header, sheet.lines(separator)), 1):
        where = f"{entry.where}:{line.number}"
        try:
            record = _record(header, line)
            if needs_site and not _has_site(record):
                raise Refused(reasons.BAD_RECORD, "it has no site or url, as the other rows do")
            bad_run = 0
            # Many GTINs round to one such number, and it would link their products.
            for name in [name for name, value in record.items() if is_rounded(value)]:
                rounded = rounded or f"{name} is {record[name]} in line {line.number}"
                del record[name]
            yield record_capture(record, site, f"{entry.page_name}:{number}").at(where)
        except Refused as refusal:
            yield refusal.at(where)
            check_bad_run(bad_run := bad_run + 1)
    if not number:
        raise Refused(reasons.EMPTY, "a header with no rows")
    if rounded:
        yield Refused(reasons.ROUNDED, f"{rounded}. Such cells were left out: save the column as text").at(entry.where)


def _fit(lines: list[Line]) -> tuple[bool, int, int]:
    """How well a separator splits the top of a file: into known names, into rows of one width, into many cells."""
    widths = [len(line.cells) for line in lines if len(line.cells) > 1]
    width = max(widths, key=widths.count, default=0)
    return any(map(_names_a_record, lines)), widths.count(width), width


def _names_a_record(line: Line) -> bool:
    return line.filled > 1 and not IDENTIFYING_FIELDS.isdisjoint(map(column_name, line.cells))


def _header(lines: list[Line]) -> Line:
    """The first row that is as full as the rows below it. What stands above it is a title."""
    if not lines:
        raise Refused(reasons.EMPTY)
    usual = max(2, median_low(line.filled for line in lines))
    full = [line for line in lines if line.filled >= usual]
    header = next(chain(filter(_names_a_record, full[:3]), filter(_names_a_record, lines[:1]), full), None)
    if header is None:
        raise Refused(reasons.NOT_A_PAGE, "a list with one column, not a feed")
    names = set(map(column_name, header.cells))
    if any(columns <= names for columns in _RESULT_COLUMNS):
        raise Refused(reasons.NOT_A_PAGE, "a truth, label or result file, not a feed")
    if not _names_a_record(header) and any(map(_VALUE_NOT_NAME.fullmatch, header.cells)):
        raise Refused(reasons.BAD_RECORD, f"line {header.number} holds values: add a header that names the columns")
    return header


def _names_sites(header: Line, top: list[Line]) -> bool:
    """In such a feed a row with no site is a total or a note, which must not become a site of its own."""
    named = [_has_site(dict(zip(header.cells, line.cells, strict=False))) for line in below(header, top)]
    return 2 * sum(named) > len(named)


def _has_site(record: dict[str, str]) -> bool:
    return any(value and name.lower() in ("site", "url") for name, value in record.items())


def _record(header: Line, line: Line) -> dict[str, str]:
    if problem := line.problem_under(header):
        raise Refused(reasons.TOO_LARGE if line.too_long else reasons.BAD_RECORD, problem)
    record: dict[str, str] = {}
    for position, (name, cell) in enumerate(zip(header.cells, line.cells, strict=False), 1):
        if cell:
            record[name if name and name not in record else f"{name} (column {position})".lstrip()] = cell
    return record
