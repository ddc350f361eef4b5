import gzip
import os

import msgspec
import pytest

from raf.crawl import reasons
from raf.crawl.read import read_shard
from raf.crawl.shards import Shard, plan_shards
from raf.errors import RafError
from tests.crawl.support import Reading, html, json_lines, read_files


def test_a_page_is_named_by_its_path_and_its_folder_is_its_site(tmp_path):
    files = ["2026-01/www.b.example/x/1.html", "a.example/1.html", "corner shop/tea/1.html"]
    found = read_files(tmp_path, dict.fromkeys(files, html()))
    assert found.names == files
    assert found.sites == ["b.example", "a.example", "corner shop"]


def test_a_crawl_may_be_one_site_s_folder_or_one_file(tmp_path):
    folder = tmp_path / "a.example"
    assert read_files(folder, {"1.html": html(), "tea/2.html": html()}).sites == ["a.example"] * 2
    found = Reading(folder / "1.html")
    assert (found.names, found.sites) == (["1.html"], ["a.example"])


def test_loose_pages_belong_to_the_site_that_they_declare(tmp_path):
    declared = '<head><link href="https://www.a.example/p/1" rel="canonical"></head><p>Kettle'
    found = read_files(tmp_path / "saved", {"1.html": declared, "2.html": html()})
    assert found.sites == ["a.example", "saved"]
    assert [page.url for page in found.pages] == ["https://www.a.example/p/1", ""]


def test_pages_are_read_and_stray_files_are_counted(tmp_path):
    pages = {"a/1.HTML": html(), "a/2.html.gz": gzip.compress(html()), "a/item?id=3": html(), "a/lens-1.8": html()}
    strays = {
        ".DS_Store": b"\0\0\0\1Bud1",
        ".git/config": "[core]",
        "a/._1.HTML": b"\0\5\x16\7",
        "a/icon.svg": '<?xml version="1.0"?><svg><p>x</p></svg>',
        "a/logo.html": b"\x89PNG\r\n",
        "a/manifest.json": '{\n"name": "A shop"\n}',
        "a/robots.txt": "User-agent: *",
        "a/theme.js": "document.write('<html><body>')",
        "seeds.csv": "gtin\n4006381333931\n",
        "truth.csv": "page,site,product\na/1.HTML,a,p1\n",
    }
    found = read_files(tmp_path, pages | strays | {"a/4.html.part": html(), "a/empty.html": ""})
    assert found.names == list(pages)
    assert found.reasons == {reasons.NOT_A_PAGE: len(strays), reasons.UNFINISHED: 1, reasons.EMPTY: 1}


def test_results_inside_a_crawl_are_not_read_back(tmp_path):
    feed = json_lines({"id": "1", "title": "Kettle"})
    files = {"a/1.html": html(), "_SUCCESS": "", "out/raf-store.json": "{}", "out/catalog.jsonl": feed}
    found = read_files(tmp_path, files)
    assert (found.names, found.skips) == (["a/1.html"], [])
    assert plan_shards(tmp_path, exclude=tmp_path / "a") == []


def test_links_are_followed_but_not_in_circles_and_pipes_are_not_opened(tmp_path):
    read_files(tmp_path, {"elsewhere/1.html": html(), "crawl/a/2.html": html()})
    crawl = tmp_path / "crawl"
    (crawl / "b").symlink_to(tmp_path / "elsewhere")
    (crawl / "a/loop").symlink_to(crawl)
    (crawl / "a/broken.html").symlink_to(tmp_path / "gone")
    os.mkfifo(crawl / "a/pipe.html")
    found = Reading(crawl)
    assert found.names == ["a/2.html", "b/1.html"]
    assert found.reasons == {reasons.UNREADABLE: 1, reasons.NOT_A_PAGE: 1}


def test_file_names_need_not_be_utf8(tmp_path):
    found = read_files(tmp_path, {os.fsdecode(b"a/caf\xe9.html"): html(), os.fsdecode(b"a/caf\xe8.html"): html()})
    assert found.names == [r"a/caf\xe8.html", r"a/caf\xe9.html"]
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(found.shards), type=list[Shard]) == found.shards


@pytest.mark.parametrize(
    ("text", "encoding", "head"),
    [
        ("Größe 27″", "utf-8-sig", '<meta charset="iso-8859-1">'),
        ("Größe 27″", "utf-16", ""),
        ("Größe 27″", "utf-8", ""),
        ("Größe – 12 €", "cp1252", '<meta charset="iso-8859-1">'),
        ("Größe und Zubehör für 12 €", "cp1252", ""),
        ("電気ケトル", "shift_jis", '<meta http-equiv="Content-Type" content="text/html; charset=Shift_JIS">'),
        ("电热水壶", "gbk", '<meta charset="gb2312">'),
        ("Größe", "cp1252", '<?xml version="1.0" encoding="ISO-8859-1"?>'),
    ],
)
def test_pages_are_decoded_as_a_browser_would(tmp_path, text, encoding, head):
    assert read_files(tmp_path, {"a/1.html": f"{head}<p>{text}".encode(encoding)}).texts == [[text]]


def test_only_the_shard_of_a_changed_file_changes(tmp_path):
    files = {f"{site}/{number}.html": html() for site in "abc" for number in range(3)}
    before = read_files(tmp_path, files, size=30_000)
    assert plan_shards(tmp_path, size=30_000) == before.shards
    after = read_files(tmp_path, {"b/1.html": html("A toaster")}, size=30_000)
    assert [shard.key for shard in after.shards] == [shard.key for shard in before.shards]
    assert [old == new for old, new in zip(before.shards, after.shards, strict=True)] == [True, False, True]
    assert sum(old.digest != new.digest for old, new in zip(before.captures, after.captures, strict=True)) == 1


def test_a_file_that_vanishes_after_planning_is_counted(tmp_path):
    [shard] = read_files(tmp_path, {"a/1.html": html()}).shards
    (tmp_path / "a/1.html").unlink()
    assert [skip.reason for skip in read_shard(shard)] == [reasons.UNREADABLE]


@pytest.mark.parametrize(
    "crawl", ["", "no/such/folder", "memory://no-such-folder", "nosuchscheme://user:secret@host/x"]
)
def test_a_bad_path_is_one_line_without_a_password(crawl):
    with pytest.raises(RafError, match="crawl") as raised:
        plan_shards(crawl)
    assert "secret" not in str(raised.value)
