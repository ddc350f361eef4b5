"""CSV files and workbooks: a header that names the fields, and one record a row."""

import re
from collections.abc import Iterator
from typing import IO

from msgspec.structs import replace

from raf.crawl import reasons
from raf.crawl.entry import CrawlEntry
from raf.crawl.feeds.column_rules import column_key, roles_by_column
from raf.crawl.feeds.feed import FeedRow, Rows, read_feed
from raf.crawl.feeds.fields import field_path
from raf.crawl.feeds.shopify_table import is_shopify_export, with_product_fields
from raf.crawl.limits import check_bad_run
from raf.crawl.model import Capture, Skip
from raf.crawl.reasons import Refused
from raf.tabular.cells import column_name
from raf.tabular.rows import CsvSheet, Line
from raf.tabular.table import Sheet, Table, find_table
from raf.tabular.workbook import BadWorkbook, WorkbookTooLarge, read_workbook
from raf.values.currencies import currency_code
from raf.values.numbers import is_rounded
from raf.values.roles import Role, role_by_name
from raf.values.units import UNITS

LONGEST_COLUMN_NAME = 100

_RESULT_COLUMNS = (
    {"page", "product"},
    {"page", "model"},
    {"page", "identifier"},
    {"attribute", "site"},
    {"page", "value"},
    {"column", "role"},
)
_VALUE_NOT_NAME = re.compile(r"[\d.,]{5,}|https?://\S*")
_TOTALS = re.compile(r"(?:(?:grand |sub)?totale?s?|sum|summe|gesamt\w*|suma|totaal|razem|итого|合計):?", re.IGNORECASE)
_AROUND_UNIT = re.compile(r"^[(\[]?(?:(?:in|en|w) (?=\S))?|\.?[)\]]?$")
_COUNTING_UNITS = frozenset({"", "pcs", "pc", "pieces", "stk", "st", "stück", "pce", "uds", "pz", "stuks", "szt", "шт"})
_ERROR_CELL = re.compile(r"#(?:N/A|NV|DIV/0!|VALUE!|WERT!|REF!|BEZUG!|NAME\?|NUM!|NULL!)")
_FIGURE = re.compile(r"[\W\d]*")


def read_csv_feed(stream: IO[bytes], entry: CrawlEntry) -> Iterator[Capture | Skip]:
    return _read_sheet(CsvSheet(stream), entry)


def read_workbook_feed(file: IO[bytes], entry: CrawlEntry) -> Iterator[Capture | Skip]:
    """Each sheet is a feed. One with no known column, beside one that has some, holds notes."""
    notes, has_feed = [], False
    try:
        for sheet in read_workbook(file):
            in_sheet = replace(entry, where=f"{entry.where}/{sheet.name}")
            try:
                if has_feed and _table(sheet, in_sheet).header is None:
                    raise Refused(reasons.NOT_A_PAGE, "a sheet with no known column")
                yield from _read_sheet(sheet, in_sheet)
                has_feed = True
            except Refused as refusal:
                notes.append(refusal.at(in_sheet.where))
    except BadWorkbook as error:
        reason = reasons.TOO_LARGE if isinstance(error, WorkbookTooLarge) else reasons.DAMAGED
        notes.append(Refused(reason, str(error)).at(entry.where))
    yield from notes or (() if has_feed else [Refused(reasons.EMPTY).at(entry.where)])


def _read_sheet(sheet: Sheet, entry: CrawlEntry) -> Iterator[Capture | Skip]:
    table = _table(sheet, entry)
    header = _header(table)
    rows = _rows(table, header, entry)
    return read_feed(lambda _: with_product_fields(rows) if is_shopify_export(header) else rows, entry, is_table=True)


def _table(sheet: Sheet, entry: CrawlEntry) -> Table:
    given = roles_by_column(entry.column_rules, entry.where, entry.feed_site)

    def is_known(cell: str) -> bool:
        if len(cell) > LONGEST_COLUMN_NAME:
            return False
        return bool(_role(cell)) or column_key(cell) in given or any(column_name(cell) in c for c in _RESULT_COLUMNS)

    return find_table(sheet, is_known)


def _role(cell: str) -> Role | None:
    return role_by_name(field_path("", cell))


def _header(table: Table) -> Line:
    if not table.top:
        raise Refused(reasons.EMPTY)
    header, full = table.header, table.first_full_row
    if header and full and header != full and _is_lone_word(header, full, table.top):
        header = None
    if (header and header.filled < 2 and Role.TITLE not in map(_role, header.cells)) or not (header := header or full):
        raise Refused(reasons.NOT_A_PAGE, "a list with one column, not a feed")
    if _is_result(header):
        raise Refused(reasons.NOT_A_PAGE, "a truth, label or result file, not a feed")
    if header != table.header and any(map(_VALUE_NOT_NAME.fullmatch, header.cells)):
        raise Refused(reasons.BAD_RECORD, f"line {header.number} holds values: add a header that names the columns")
    return header


def _is_lone_word(header: Line, first_full: Line, top: list[Line]) -> bool:
    """One known word makes no header of a title above the table, or of a row of values in it."""
    if header.filled < 2:
        return 2 * sum(line.filled > 1 for line in top) > sum(line.number > header.number for line in top)
    roles = set(map(_role, header.cells)) - {None}
    is_in_table = header.number > first_full.number and header.filled <= first_full.filled
    return is_in_table and len(roles) == 1 and not roles & {Role.ID, Role.URL, Role.SITE}


def _is_result(header: Line) -> bool:
    """A scraper's feed may have the columns `page` and `model` too, but also those of an offer."""
    names = [column_name(cell) for cell in header.cells]
    if not any(columns <= set(names) for columns in _RESULT_COLUMNS):
        return False
    return names[:2] == ["page", "site"] or not set(map(_role, header.cells)) - {None, Role.SITE}


def _rows(table: Table, header: Line, entry: CrawlEntry) -> Rows:
    bad_run, rounded, has_rows = 0, "", False
    for line in table.below(header):
        where, has_rows = f"{entry.where}:{line.number}", True
        try:
            record = _record(header, line)
            bad_run = 0
            # Many GTINs round to one such number, and it would link their products.
            for name in [name for name, value in record.items() if is_rounded(value)]:
                rounded = rounded or f"{name} is {record[name]} in line {line.number}"
                del record[name]
            yield FeedRow(where, record)
        except Refused as refusal:
            yield refusal.at(where)
            check_bad_run(bad_run := bad_run + 1)
    if not has_rows:
        raise Refused(reasons.EMPTY, "a header with no rows")
    if rounded:
        yield Refused(reasons.ROUNDED, f"{rounded}. Such cells were left out: save the column as text").at(entry.where)


def _record(header: Line, line: Line) -> dict[str, str]:
    if problem := line.problem_under(header):
        raise Refused(reasons.TOO_LARGE if line.too_long else reasons.BAD_RECORD, problem)
    record: dict[str, str] = {}
    for position, cell in enumerate(line.cells):
        if (cell := cell.rstrip("\0")) and not _ERROR_CELL.fullmatch(cell):
            name = header.cells[position] if position < len(header.cells) else ""
            record[name if name and name not in record else f"{name} (column {position + 1})".lstrip()] = cell
    first, *others = record.values() or [""]
    if all(map(_is_unit, record.values())):
        raise Refused(reasons.NOT_A_PAGE, "a row with no values but units")
    if _TOTALS.fullmatch(first) and all(map(_FIGURE.fullmatch, others)):
        raise Refused(reasons.NOT_A_PAGE, "a row of totals")
    return record


def _is_unit(cell: str) -> bool:
    """As `(mm)`, `in EUR`, `€/kg` and `-` are."""
    return all(
        part.lower() in _COUNTING_UNITS
        or part.lower() in UNITS
        or currency_code(part)
        or not any(map(str.isalnum, part))
        for part in map(str.strip, _AROUND_UNIT.sub("", cell).split("/"))
    )
