"""`raf link` and the commands around it, as a user meets them."""

import csv
import shutil
import subprocess
import sys

import networkx
import pyarrow.parquet
import pytest

import raf
from raf.cli.main import main
from raf.pipeline.folder import RESULT_FILES
from raf.server.process import free_port
from tests.pipeline.jobs import output, write_shops
from tests.store.helpers import write_feed


@pytest.fixture(scope="module")
def crawl(tmp_path_factory):
    return write_shops(tmp_path_factory.mktemp("crawl"))[0].parent


@pytest.fixture(scope="module")
def linked(crawl, tmp_path_factory):
    raf.link(crawl, out := tmp_path_factory.mktemp("linked"), workers=1)
    return out


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    def run(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as exit_:
            status = exit_.code
        return status, *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    return run


def rows(file):
    with file.open(newline="") as lines:
        return list(csv.DictReader(lines))


def test_help_imports_nothing_heavy():
    script = "import sys, raf.cli.main as m\ntry: m.main(['--help'])\nfinally: print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "withdraw" in done.stdout
    assert not {"sqlalchemy", "numpy", "lxml", "pyarrow", "fastapi"} & set(done.stderr.split())


def test_progress_and_summary(command, crawl, tmp_path):
    status, summary, progress = command("link", crawl)
    links = rows(tmp_path / "raf-out" / "links.csv")
    assert status == 0
    assert list(links[0])[:6] == ["page", "site", "product", "model", "confidence", "basis"]
    assert f"{len(links)} pages of 6 sites" in summary
    assert str(tmp_path / "raf-out") in summary
    assert all(stage in progress for stage in ("ingest", "iteration 1", "resolve"))
    assert "WARNING" not in progress
    status, summary, progress = command("link", crawl, "--quiet")
    assert (status, progress) == (0, "")
    assert "(0 parsed in this run)" in summary
    assert rows(tmp_path / "raf-out" / "links.csv") == links


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["no-such-crawl"], "no-such-crawl"),
        (["CRAWL", "--seeds", "no-such-seeds"], "no-such-seeds"),
        (["CRAWL", "--workers", "0"], "--workers"),
        (["CRAWL", "--colour"], "--colour"),
        (["CRAWL", "--db", "secret"], "URL cannot be read"),
        (["CRAWL", "--db", "mysql://ann:secret@127.0.0.1/shops"], "mysql"),
        (["CRAWL", "--db", "postgres://ann:secret@127.0.0.1:PORT/shops"], "Cannot use the store"),
        (["CRAWL", "--db", "sqlite:///no-such-folder/raf.sqlite"], "no-such-folder"),
        (["CRAWL", "--out", "OUT/links.csv"], "as the output folder"),
        (["OUT"], "is the output folder"),
        (["OUT", "--out", "elsewhere"], "is an output folder"),
    ],
)
def test_a_mistake_is_one_line_and_loses_nothing(command, crawl, linked, arguments, cause):
    before = output(linked)
    values = {"CRAWL": crawl, "OUT": linked, "PORT": free_port()}
    for name, value in values.items():
        arguments = [word.replace(name, str(value)) for word in arguments]
    status, summary, error = command("link", "--out", linked, *arguments)
    assert (bool(status), summary, error.count("\n")) == (True, "", 1)
    assert cause in error
    assert "secret" not in error
    assert output(linked) == before
    assert raf.open_result(linked).counts.pages


def test_a_crawl_with_no_pages_says_why(command, tmp_path):
    (tmp_path / "crawl").mkdir()
    assert "crawl is empty" in command("link", "crawl")[2]
    (tmp_path / "crawl" / "photo\x1b[2J.jpg").write_bytes(b"\xff\xd8\xff")
    status, _, error = command("link", "crawl")
    assert status == 1
    assert "Skipped 1 not a page" in error
    assert "photo\\x1b[2J.jpg" in command("skipped")[1]
    assert command("skipped", "--reason", "damaged")[1] == ""


@pytest.mark.parametrize(
    ("titles", "cause"),
    [
        ({"a/1": "Orla X100", "a/2": "Orla X200"}, "of one site"),
        ({"a/1": "Orla X100", "b/1": "Venn K72"}, "identifier"),
    ],
)
def test_nothing_to_link_says_why(command, tmp_path, titles, cause):
    status, _, messages = command("link", write_feed(tmp_path / "feed.jsonl", titles), "--quiet")
    assert status == 0
    assert "Nothing was linked" in messages
    assert cause in messages


def test_a_large_share_of_skips_is_loud(command, tmp_path):
    feed = write_feed(tmp_path / "feed.jsonl", {"a/1": "Orla X100", "b/1": "Orla X100"})
    feed.write_text(feed.read_text() + '{"id": oops\n' * 2)
    status, summary, messages = command("link", feed)
    assert status == 0
    assert "2 bad record" in summary
    assert "WARNING  50% of the entries were skipped" in messages
    assert len(rows(tmp_path / "raf-out" / "skipped.csv")) == 2


def test_an_output_folder_inside_the_crawl_is_not_read(command, crawl, linked, tmp_path):
    shutil.copytree(crawl, tmp_path, dirs_exist_ok=True)
    for out in ("raf-out", "raf-out", "other"):
        assert command("link", ".", "--out", out)[0] == 0
        assert output(tmp_path / out)["links.csv"] == output(linked)["links.csv"]


def test_a_part_of_the_crawl_is_no_output_folder(command, tmp_path):
    feed = write_feed(tmp_path / "crawl" / "a" / "feed.jsonl", {"a/1": "Orla X100"})
    status, _, error = command("link", "crawl", "--out", feed.parent)
    assert (status, list(feed.parent.iterdir())) == (1, [feed])
    assert "is a part of the crawl" in error


def test_the_users_own_files_are_not_replaced(command, crawl, linked, tmp_path):
    (own := tmp_path / "links.csv").write_text("mine")
    for arguments in ([crawl], ["--db", f"sqlite:///{linked}/raf.sqlite", "--collection", "main"]):
        status, _, error = command("link", *arguments, "--out", ".")
        assert (status, list(tmp_path.iterdir()), own.read_text()) == (1, [own], "mine")
        assert "would replace links.csv" in error
    own.rename(notes := tmp_path / "notes.txt")
    assert command("link", crawl, "--out", ".")[0] == command("catalog", "--json-ld", "--out", ".")[0] == 0
    written = {file.name for file in tmp_path.glob("[!.]*.*") if not file.name.startswith("raf")}
    need_a_master = {"matches.csv", "master_duplicates.csv"}
    assert (written, notes.read_text()) == ({*RESULT_FILES, notes.name} - need_a_master, "mine")


def test_crawls_are_listed_and_withdrawn_in_a_folder_that_was_moved(command, tmp_path):
    for date, title in (("2024-05-01", "Orla X100"), ("2024-05-02", "Orla X200")):
        command("link", write_feed(tmp_path / date / "feed.jsonl", {"a/1": title}).parent)
    (tmp_path / "raf-out").rename(moved := tmp_path / "moved")
    assert "has no crawl" in command("withdraw", "2024-05-03", "--out", moved)[2]
    assert command("withdraw", "2024-05-02", "--out", moved)[0] == 0
    assert [row["title"] for row in rows(moved / "links.csv")] == ["Orla X100"]
    listing = [line.split()[:3] for line in command("crawls", "--out", moved)[1].splitlines()[1:]]
    assert listing == [["linked", "2024-05-01", "1"], ["withdrawn", "2024-05-02", "0"]]
    assert not (tmp_path / "raf-out").exists()


def test_two_folders_on_one_database_do_not_mix_unless_asked(command, tmp_path, postgres_url, monkeypatch):
    password = postgres_url.split(":")[2].partition("@")[0]
    for site in "ab":
        feed = write_feed(tmp_path / f"{site}.jsonl", {f"{site}/1": "Orla X100"})
        assert command("link", feed, "--out", site, "--db", postgres_url)[0] == 0
        assert [row["site"] for row in rows(tmp_path / site / "links.csv")] == [site]
    assert password not in (tmp_path / "a" / "raf-store.json").read_text()
    assert "--collection" in command("crawls", "--db", postgres_url)[2]
    assert "b.jsonl" in command("crawls", "--db", postgres_url, "--collection", tmp_path / "b")[1]
    monkeypatch.setenv("PGPASSWORD", password)
    assert command("link", "b.jsonl", "--out", "a")[0] == 0
    assert [row["site"] for row in rows(tmp_path / "a" / "links.csv")] == ["a", "b"]
    assert not (tmp_path / "a" / "raf.sqlite").exists()


def test_export(command, linked, tmp_path):
    status, listing, _ = command("export", "--out", linked, "--to", "exported")
    folder, result = tmp_path / "exported", raf.open_result(linked)
    assert status == 0
    assert sorted(listing.split()) == sorted(map(str, folder.iterdir()))
    table = pyarrow.parquet.read_table(folder / "links.parquet")
    assert table["product"].to_pylist() == [row["product"] for row in rows(linked / "links.csv")]
    assert table.schema.field("confidence").type == "double"
    assert [row["xpath"] for row in rows(folder / "extractors.csv")] == [e.xpath for e in result.extractors()] != []
    graph = networkx.read_graphml(folder / "sources.graphml")
    assert dict(graph.nodes(data="pages")) == {source.key: source.pages for source in result.sources()}
    assert graph.number_of_edges() == len(result.similarities()) > 0
