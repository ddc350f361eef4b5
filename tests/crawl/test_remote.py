import errno

import fsspec
import pyarrow
import pytest
from fsspec.implementations.local import LocalFileSystem
from fsspec.spec import AbstractBufferedFile

from raf.crawl import remote
from raf.crawl.read import read_shard
from raf.crawl.shards import plan_shards
from raf.errors import RafError
from tests.crawl.support import Reading, html, json_lines, parquet, read_files, tarred, warc_record, zipped


class RangedFileSystem(LocalFileSystem):
    """Gives local files by ranges, through the class that the file systems of object stores build on."""

    protocol = "ranged"
    faults = ()

    @classmethod
    def _strip_protocol(cls, path):
        return path.removeprefix("ranged://")

    def _open(self, path, **options):
        return AbstractBufferedFile(self, path, block_size=1_000)

    def cat_file(self, path, start=None, end=None):
        if self.faults and (fault := self.faults.pop()):
            raise fault
        return LocalFileSystem().cat_file(path, start, end)


fsspec.register_implementation("ranged", RangedFileSystem)

RECORDS = [{"url": f"https://a.example/{number}", "html": f"<p>Kettle {number}"} for number in range(60)]
PAGES = {f"a.example/{number}.html": html() for number in range(60)}
FILES = {
    "a.jsonl": json_lines(*RECORDS),
    "a.parquet": parquet(pyarrow.Table.from_pylist(RECORDS), row_group_size=10),
    "a.warc.gz": b"".join(warc_record(record["url"], html(), gzip=True) for record in RECORDS),
    "a.zip": zipped(PAGES),
    "a.tar": tarred(PAGES),
}


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(remote, "RETRY_SECONDS", (0, 0))


def test_an_fsspec_url_gives_the_pages_of_the_folder(tmp_path):
    files = {"a.example/1.html": html(), "b.warc.gz": warc_record("https://b.example/2", html(), gzip=True)}
    local = read_files(tmp_path / "crawl", files)
    memory = fsspec.filesystem("memory")
    memory.pipe({f"/{tmp_path.name}/{name}": content for name, content in files.items()})
    (tmp_path / "all.zip").write_bytes(zipped(files))
    for url in (f"memory://{tmp_path.name}", f"zip://::{tmp_path}/all.zip", (tmp_path / "crawl").as_uri()):
        assert Reading(url).captures == local.captures
    assert Reading(f"memory://{tmp_path.name}/b.warc.gz").names == ["https://b.example/2"]
    memory.rm(f"/{tmp_path.name}", recursive=True)


@pytest.mark.parametrize("name", FILES)
def test_a_remote_file_is_read_in_shards_and_a_lost_connection_loses_no_page(tmp_path, monkeypatch, name):
    local = read_files(tmp_path, {name: FILES[name]})
    found = Reading(f"ranged://{tmp_path}", size=1_000)
    assert len(found.shards) > 1
    assert (found.captures, len(found.pages)) == (local.captures, 60)
    monkeypatch.setattr(RangedFileSystem, "faults", [ConnectionResetError("the connection was lost")] * 100)
    with pytest.raises(RafError, match=f"{name}: the connection was lost"):
        list(read_shard(found.shards[-1]))


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    "error", [OSError(errno.EINVAL, "The provided token has expired"), PermissionError("Access denied"), EOFError()]
)
def test_a_store_s_refusal_fails_the_run_and_marks_no_file_as_unreadable(tmp_path, monkeypatch, name, error):
    read_files(tmp_path, {name: FILES[name]})
    [shard] = plan_shards(f"ranged://{tmp_path}")
    monkeypatch.setattr(RangedFileSystem, "faults", [error] * 100)
    with pytest.raises(RafError, match=f"Cannot read .*{name}"):
        list(read_shard(shard))


def test_a_request_for_a_range_is_tried_again(tmp_path, monkeypatch):
    local = read_files(tmp_path, FILES)
    monkeypatch.setattr(RangedFileSystem, "faults", [None, None, ConnectionResetError()] * 100)
    assert Reading(f"ranged://{tmp_path}").captures == local.captures


def test_a_folder_that_cannot_be_listed_fails_the_run(tmp_path, monkeypatch):
    def ls(system, path, **options):
        if path.endswith("b.example"):
            raise ConnectionResetError("the connection was lost")
        return LocalFileSystem().ls(path, **options)

    read_files(tmp_path, {"a.example/1.html": html(), "may/b.example/1.html": html()})
    monkeypatch.setattr(RangedFileSystem, "ls", ls)
    with pytest.raises(RafError, match="the connection was lost"):
        plan_shards(f"ranged://{tmp_path}")
