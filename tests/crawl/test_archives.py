import gzip
from random import Random

import pytest

from raf.crawl import reasons
from tests.crawl.support import Reading, html, json_lines, read_files, tarred, warc_record, zipped

FILES = {
    "a.example/1.html": html(),
    "a.example/tea/2.html.gz": gzip.compress(html()),
    "b.warc.gz": warc_record("https://b.example/3", html(), gzip=True),
    "c.jsonl": json_lines({"id": "4", "title": "Kettle"}).encode(),
    "d.csv": b"id,title\n5,Kettle\n",
}
PACKERS = {
    "zip": zipped,
    "tar": tarred,
    "tgz": lambda files: tarred(files, "gz"),
    "tar.bz2": lambda files: tarred(files, "bz2"),
    "tar.xz": lambda files: tarred(files, "xz"),
}
MANY = {f"a.example/{number:02}.html": html(Random(number).randbytes(2_000).hex()) for number in range(40)}


@pytest.mark.parametrize("ending", PACKERS)
@pytest.mark.parametrize("prefix", ["", "./", "crawl/"])
def test_an_archive_gives_the_pages_of_its_folder(tmp_path, ending, prefix):
    archive = tmp_path / f"crawl.{ending}"
    archive.write_bytes(PACKERS[ending]({prefix + name: content for name, content in FILES.items()}))
    assert Reading(archive).captures == read_files(tmp_path / "folder", FILES).captures


def test_an_archive_in_a_folder_is_part_of_the_name_unless_it_holds_sites(tmp_path):
    found = read_files(
        tmp_path,
        {"a.example/old.zip": zipped({"tea/1.html": html()}), "part-1.zip": zipped({"b.example/2.html": html()})},
    )
    assert (found.names, found.sites) == (
        ["a.example/old.zip/tea/1.html", "b.example/2.html"],
        ["a.example", "b.example"],
    )


def test_archives_of_one_site_each_keep_their_pages_apart(tmp_path):
    found = read_files(tmp_path, {f"{site}.zip": zipped({"1.html": html()}) for site in ("a.example", "corner")})
    assert found.sites == ["a.example", "corner"]


def test_two_archives_of_one_site_may_hold_files_of_one_name(tmp_path):
    found = read_files(tmp_path, {f"a.example/{name}.zip": zipped({"1.html": html(name)}) for name in ("tea", "pots")})
    assert len({page.ref for page in found.pages}) == 2


def test_a_member_s_path_is_only_a_name(tmp_path):
    found = read_files(tmp_path / "crawl", {"x.tar": tarred({"../../a/1.html": html(), "/b/2.html": html()})})
    assert found.sites == ["a", "b"]
    assert [path.name for path in tmp_path.iterdir()] == ["crawl"]


@pytest.mark.parametrize("ending", ["zip", "tar"])
def test_a_large_archive_is_split(tmp_path, ending):
    archive = tmp_path / f"all.{ending}"
    archive.write_bytes(PACKERS[ending](MANY))
    found = Reading(archive, size=30_000)
    assert len(found.shards) > 3
    assert (found.names, found.skips) == (list(MANY), [])


@pytest.mark.parametrize("ending", ["tar", "tgz", "tar.xz"])
@pytest.mark.parametrize("size", [30_000, 1 << 24])
def test_a_cut_off_tar_file_gives_its_first_pages_and_says_so(tmp_path, ending, size):
    whole = PACKERS[ending](MANY)
    archive = tmp_path / f"all.{ending}"
    archive.write_bytes(whole[: len(whole) * 3 // 4 + 100])
    found = Reading(archive, size)
    assert len(found.names) > 20
    assert found.names == list(MANY)[: len(found.names)]
    assert set(found.reasons) == {reasons.DAMAGED}


def test_a_damaged_tar_header_is_not_taken_for_the_end(tmp_path):
    found = read_files(tmp_path, {"x.tar": tarred(MANY).replace(b"a.example/20.html", b"a.example/XX.html")})
    assert (len(found.names), found.reasons) == (20, {reasons.DAMAGED: 1})


def test_a_damaged_member_of_a_zip_file_costs_only_itself(tmp_path):
    archive = bytearray(zipped(MANY))
    archive[archive.index(b"a.example/20.html") + 500] ^= 0xFF
    found = read_files(tmp_path, {"x.zip": bytes(archive), "y.zip": zipped(MANY)[:9_000]})
    assert (len(found.names), found.reasons) == (39, {reasons.DAMAGED: 2})
