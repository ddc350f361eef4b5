"""Shopify's table of products, in which only a product's first row has its title and brand."""

from raf.crawl import reasons
from raf.crawl.feeds.feed import FeedRow, Rows
from raf.crawl.feeds.fields import Record
from raf.crawl.model import Skip
from raf.crawl.reasons import Refused
from raf.tabular.cells import column_name
from raf.tabular.rows import Line

_HANDLES = ("handle", "url_handle")
_OF_PRODUCT = frozenset({"title", "vendor", "type", "product_category", "option1_name", "option2_name", "option3_name"})
_OPTIONS = [(f"option{number}_name", f"option{number}_value") for number in (1, 2, 3)]


def is_shopify_export(header: Line) -> bool:
    names = set(map(column_name, header.cells))
    return not names.isdisjoint(_HANDLES) and "option1_value" in names


def with_product_fields(rows: Rows) -> Rows:
    """Each variant's row with the fields of its product, a title of its own, and its options by name."""
    product: Record = {}
    handle = ""
    for row in rows:
        if isinstance(row, Skip):
            yield row
            continue
        own = _by_column(row.record)
        if (own_handle := own.get(_HANDLES[0]) or own.get(_HANDLES[1], "")) != handle or "title" in own:
            handle = own_handle
            product = {name: value for name, value in row.record.items() if column_name(name) in _OF_PRODUCT}
        if "title" in own or "option1_value" in own:
            yield FeedRow(row.where, _variant(product | row.record, handle))
        else:
            yield Refused(reasons.NOT_A_PAGE, "a further image of the product above").at(row.where)


def _variant(record: Record, handle: str) -> Record:
    cells = _by_column(record)
    options = {cells.get(name, value): cells[value] for name, value in _OPTIONS if value in cells}
    options = {name: value for name, value in options.items() if value != "Default Title"}
    fields = {name: value for name, value in record.items() if not column_name(name).startswith(("option", "title"))}
    title = " ".join([cells.get("title", ""), *options.values()]).strip()
    return {"id": "/".join([handle, *options.values()]), "title": title, "item_group_id": handle} | options | fields


def _by_column(record: Record) -> dict[str, str]:
    return {column_name(name): value for name, value in record.items()}
