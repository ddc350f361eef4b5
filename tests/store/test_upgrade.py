"""A store that release 0.1.0 wrote opens whole. `released/make.py` says what it holds."""

import csv
import io
import json
import lzma
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from sqlalchemy import create_engine

import raf
from raf.cli.main import main
from raf.pipeline.folder import find_collection
from raf.store.catalog import read_records
from raf.store.histories import page_histories
from raf.store.review import DecisionLog
from raf.store.schema import alembic_config
from raf.store.shards import list_crawls
from raf.tabular.read import read_table
from tests.store.released.shops import NAMELESS, price, title, write_day

DISPUTED = title(1)
"""A reviewer took two of its pages apart, and which side the others join is up to the linker."""


class Upgraded:
    """The released store, loaded into an empty database."""

    def __init__(self, folder, url):
        self.folder, self.out, self.url = folder, folder / "out", url
        kind = "sqlite" if url.startswith("sqlite") else "postgres"
        dump = json.loads(lzma.decompress((Path(__file__).parent / "released" / f"{kind}.json.xz").read_bytes()))
        self.files = dump["files"]
        with closing(create_engine(url).raw_connection()) as connection:
            cursor = connection.cursor()
            (cursor.executescript if kind == "sqlite" else cursor.execute)(dump["sql"])
            connection.commit()
        self.collection = find_collection(self.out, url, "main")

    def link(self, *crawls):
        return raf.link(crawls, self.out, db=self.url, collection="main", workers=1)

    def command(self, *arguments):
        assert not main([*map(str, arguments), "--out", str(self.out), "--db", self.url, "--collection", "main"])

    def released(self, name):
        return list(csv.DictReader(io.StringIO(self.files[name])))

    def links(self):
        return list(self.collection.result().links())

    def check_ids_and_decisions(self):
        links = self.links()
        released = {(row["title"], row["product"], row["model"]) for row in self.released("links.csv")}
        found = {(link.title, link.product, link.model) for link in links}
        assert {ids for ids in found if ids[0] != DISPUTED} == {ids for ids in released if ids[0] != DISPUTED}
        assert len({link.product for link in links if link.title in (NAMELESS, title(3))}) == 1
        apart = [
            link for link in links if link.title == DISPUTED and link.ref.site in ("feeds", "elm", "alder.example")
        ]
        assert len({link.product for link in apart}) == len(apart) == 2
        assert [entry.holds for entry in DecisionLog(self.collection).entries()] == [True, True, True, False]
        assert {record.id for record in read_records(self.collection.result())} == {link.product for link in links}


@pytest.fixture
def store(tmp_path, database_url):
    return Upgraded(tmp_path, database_url)


def pages(rows):
    return [(row["site"], row["page"], row["title"]) for row in rows]


def test_the_migrated_tables_are_those_of_a_new_store(store):
    with store.collection.database.write() as connection:
        config = alembic_config(connection)
        config.attributes["compare"], config.stdout = True, io.StringIO()
        command.check(config)


def test_all_of_it_is_there_before_any_new_job(store):
    columns = ("site", "page", "title", "product", "model", "basis")
    found = [(p.ref.site, p.name, p.title, p.product, p.model, p.basis) for p in store.links()]
    assert found == [tuple(row[name] for name in columns) for row in store.released("links.csv")]
    store.check_ids_and_decisions()
    assert [(Path(c.location).name, c.state, c.entries) for c in list_crawls(store.collection)] == [
        ("2024-05-01", "linked", 41),
        ("2024-05-02", "linked", 41),
    ]
    store.out.mkdir()
    store.command("decisions", "export", store.folder / "decisions.csv")
    released = store.released("decisions.csv")
    assert read_table(store.folder / "decisions.csv", list(released[0])) == released
    store.command("catalog")
    store.command("export")

    def prices(catalog):
        return [(p["id"], o["page"], o["price"]) for p in map(json.loads, catalog.splitlines()) for o in p["offers"]]

    assert prices((store.out / "catalog.jsonl").read_text()) == prices(store.files["catalog.jsonl"])


def test_a_job_keeps_the_pages_of_crawls_whose_files_are_gone(store):
    assert store.link().reading.parsed == 0
    assert [(p.ref.site, p.name, p.title) for p in store.links()] == pages(store.released("links.csv"))
    store.check_ids_and_decisions()


def test_an_old_crawl_can_be_withdrawn(store):
    store.command("withdraw", list_crawls(store.collection)[1].location, "--workers", 1)
    store.command("catalog")
    speaker = next(record for record in read_records(store.collection.result()) if record.title == title(0))
    assert {offer.price for offer in speaker.offers} == {"39.50"}
    store.check_ids_and_decisions()


TODAYS_SITES = {"alder.example": 8, "birch.example": 8, "cedar": 8, "dogwood.example": 9, "elm": 8}


def test_a_new_crawl_continues_the_old_pages_under_todays_names(store):
    summary = store.link(write_day(store.folder, 3))
    assert Counter(link.ref.site for link in store.links()) == TODAYS_SITES
    assert (summary.changes.get("added"), summary.changes["removed"]) == (None, 8)  # cedar was there twice.
    assert summary.offer_changes == {"price": 5}
    store.check_ids_and_decisions()
    refs = {link.ref for link in store.links()}
    assert {page.ref for made in DecisionLog(store.collection).holding() for pair in made.pairs for page in pair} < refs
    for link in (link for link in store.links() if link.title == title(0)):
        (history,) = page_histories(store.collection.result(), link.ref)
        assert [(p.first_seen.day, str(p.terms.price)) for p in history.periods] == [
            (day, price(0, day)) for day in (1, 2, 3)
        ]
    store.command("withdraw", store.folder / "2024-05-03", "--workers", 1)
    assert Counter(link.ref.site for link in store.links()) == TODAYS_SITES
    store.check_ids_and_decisions()


def test_a_job_that_fails_after_renaming_pages_loses_no_id(store, monkeypatch):
    crawl, before = write_day(store.folder, 3), store.links()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("raf.pipeline.run.publish", lambda job: 1 / 0)
        store.link(crawl)
    assert store.links() == before
    store.link(crawl)
    store.check_ids_and_decisions()


def test_decisions_that_the_release_exported_name_the_pages_as_they_are_called_today(store):
    store.link(write_day(store.folder, 3))
    log = DecisionLog(store.collection)
    decided = {made.pairs for made in log.holding()}
    for entry in log.entries():
        if entry.holds:
            log.undo(entry.number, "ann")
    (exported := store.folder / "exported.csv").write_text(store.files["decisions.csv"])
    store.command("decisions", "import", exported)
    assert {made.pairs for made in log.holding()} == decided
