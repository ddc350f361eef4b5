"""A crawl of very many small sites, which are read and written in groups."""

import json

from sqlalchemy import Engine, event

import raf
from raf.store import blobs, bulk
from raf.store.bulk import PAGES_PER_GROUP, SITES_PER_GROUP, site_groups

FILES = ("links.csv", "offers.csv", "attributes.csv", "wrappers.csv", "offer_changes.csv")


def write_shops(folder, shops, day=1):
    folder.mkdir()
    rows = (
        {
            "site": f"shop{shop}.example",
            "id": f"item{item}",
            "title": f"Norvik KX-44{item}0 cordless drill",
            "price": f"{100 * day + shop}.99 EUR",
        }
        for shop in range(shops)
        for item in range(1 + shop % 3)
    )
    (folder / "offers.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return folder


def count_queries(crawl, out):
    statements = []

    def note(_connection, _cursor, statement, *_rest):
        statements.append(statement)

    event.listen(Engine, "before_cursor_execute", note)
    try:
        raf.link(crawl, out, workers=1)
    finally:
        event.remove(Engine, "before_cursor_execute", note)
    # SQLite cannot give the ids of many new rows in order, so SQLAlchemy inserts chunks one by one.
    return sum(not statement.startswith("INSERT INTO raf_chunks") for statement in statements)


def test_a_small_site_costs_no_query_of_its_own(tmp_path):
    few, many = (count_queries(write_shops(tmp_path / f"crawl{n}", n), tmp_path / f"out{n}") for n in (20, 150))
    assert few > 0
    assert many - few < 150 - 20


def test_the_files_do_not_depend_on_how_sites_are_grouped(tmp_path, monkeypatch):
    crawls = [write_shops(tmp_path / f"2026-03-0{day}", 11, day) for day in (1, 2)]

    def files(out):
        for crawl in crawls:
            raf.link(crawl, out, workers=1)
        return {name: (out / name).read_text() for name in FILES}

    together = files(tmp_path / "together")
    assert together["offer_changes.csv"].count("\n") == 1 + 21
    monkeypatch.setattr(bulk, "PAGES_PER_GROUP", 2)
    monkeypatch.setattr(blobs, "NAMES_PER_QUERY", 3)
    assert files(tmp_path / "apart") == together


def test_a_group_is_bounded_in_sites_and_in_pages():
    sizes = {"a": 1, "b": 2, "large": PAGES_PER_GROUP + 1, "c": PAGES_PER_GROUP - 1, "d": 1, "e": 1}
    assert list(site_groups(sizes)) == [["a", "b"], ["large"], ["c", "d"], ["e"]]
    assert list(map(len, site_groups({str(n): 1 for n in range(SITES_PER_GROUP + 1)}))) == [SITES_PER_GROUP, 1]
    assert list(site_groups({})) == []
