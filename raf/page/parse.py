"""HTML text or a record, to a page."""

from collections.abc import Iterator, Mapping

from lxml import etree

from raf.page.model import Meta, Page, Regions
from raf.page.regions import read_regions


def parse_html(site: str, key: str, name: str, url: str, html: str) -> Page:
    parser = etree.HTMLParser(huge_tree=True, encoding="utf-8", collect_ids=False)
    root = etree.fromstring(html.encode(), parser)
    metas = tuple(
        Meta(attribute, meta_name, content)
        for meta in root.iter("meta")
        for attribute in ("name", "property", "itemprop")
        if (meta_name := meta.get(attribute)) and (content := meta.get("content"))
    )
    return Page(site, key, name, url, False, read_regions([root, *root.itersiblings()]), metas=metas)


def parse_record(site: str, key: str, name: str, url: str, fields: Mapping[str, object]) -> Page:
    values = list(_values("", fields))
    count = len(values)
    regions = Regions([p for p, _ in values], [t for _, t in values], [1] * count, [0] * count, [False] * count)
    return Page(site, key, name, url, True, regions)


def field_name(path: str) -> str:
    """The key of a record's field as the record spells it, without its parents."""
    return path.rpartition("/")[2].replace("~1", "/").replace("~0", "~")


def _values(path: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _values(f"{path}/{key.replace('~', '~0').replace('/', '~1')}", inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _values(path, inner)
    elif value is not None and (text := str(value).strip()):
        yield path, text
