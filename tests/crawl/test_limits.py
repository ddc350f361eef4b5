"""Input past a limit is refused and counted, and the page after it is read."""

import gzip
import tracemalloc
import zlib
from random import Random

import brotlicffi
import pyarrow
import pytest
import zstandard

from raf.crawl import reasons
from raf.crawl.limits import MAX_BAD_RUN, MAX_HTML_DEPTH, MAX_PAGE_BYTES, MAX_PAGE_PARTS, MEBIBYTE
from tests.crawl.support import html, json_lines, parquet, read_files, tarred, warc_record, zipped

GOOD = {"url": "https://a.example/good", "html": "<p>Kettle"}
GOOD_RECORD = warc_record(GOOD["url"], html("Kettle"), gzip=True)


def oversized():
    return b"<p>" + b"x" * MAX_PAGE_BYTES


def bomb(compress, finish, start=b"<p>", mebibytes=256):
    block = b"x" * MEBIBYTE
    return b"".join([compress(start), *(compress(block) for _ in range(mebibytes)), finish()])


def gzip_bomb(start=b"<p>"):
    """Members of one mebibyte, which is quicker to make than one member of a gibibyte."""
    return gzip.compress(start) + gzip.compress(b"x" * MEBIBYTE) * 1024


def coded_bomb(coding):
    packer = {
        "gzip": lambda: zlib.compressobj(1, wbits=31),
        "br": lambda: brotlicffi.Compressor(quality=1),
        "zstd": lambda: zstandard.ZstdCompressor(1).compressobj(),
    }[coding]()
    body = bomb(packer.compress, packer.finish if coding == "br" else packer.flush)
    return warc_record("https://a.example/bomb", body, gzip=True, Content_Encoding=coding) + GOOD_RECORD


TOO_LARGE = {
    "file": lambda: {"a/1.html": oversized(), "a/2.html": html("Kettle")},
    "gzipped file": lambda: {"a/1.html.gz": gzip_bomb(), "a/2.html": html("Kettle")},
    "zip member": lambda: {"a.zip": zipped({"1.html": oversized(), "2.html": html("Kettle")})},
    "tar member": lambda: {"a.tar": tarred({"1.html": oversized(), "2.html": html("Kettle")})},
    "record": lambda: {"a.warc.gz": warc_record("https://a.example/1", oversized() * 2, gzip=True) + GOOD_RECORD},
    "gzip body": lambda: {"a.warc.gz": coded_bomb("gzip")},
    "brotli body": lambda: {"a.warc.gz": coded_bomb("br")},
    "zstd body": lambda: {"a.warc.gz": coded_bomb("zstd")},
    "header": lambda: {"a.warc.gz": warc_record(GOOD["url"], html(), gzip=True, Cookie="x" * MEBIBYTE) + GOOD_RECORD},
    "line": lambda: {"a.jsonl": json_lines({"id": "1", "html": oversized().decode()}, GOOD)},
    "endless line": lambda: {"a.jsonl.gz": gzip_bomb(b'{"id": "'), "b.jsonl": json_lines(GOOD)},
    "row": lambda: {"a.csv": b"id,html\n1," + oversized() + b"\n2,<p>Kettle\n"},
    "parquet row": lambda: {"a.parquet": parquet(pyarrow.table({"html": [oversized(), b"<p>Kettle"]}))},
    "tags": lambda: {"a/1.html": "<br>x" * (MAX_PAGE_PARTS + 1), "a/2.html": html("Kettle")},
    "attributes": lambda: {
        "a/1.html": f"<p {' '.join(f'a{n}=1' for n in range(20_000))}>x",
        "a/2.html": html("Kettle"),
    },
    "cells": lambda: {"a.csv": "id,html\n" + "," * (MAX_PAGE_PARTS + 1) + "\n2,<p>Kettle\n"},
    "values": lambda: {"a.jsonl": json_lines({"id": "1", "sizes": ["x"] * (MAX_PAGE_PARTS + 1)}, GOOD)},
}


@pytest.mark.parametrize("case", TOO_LARGE)
def test_what_is_too_large_is_refused_in_bounded_memory(tmp_path, case):
    files = TOO_LARGE[case]()
    tracemalloc.start()
    try:
        found = read_files(tmp_path, files)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (found.texts, set(found.reasons)) == ([["Kettle"]], {reasons.TOO_LARGE})
    assert peak < 8 * MAX_PAGE_BYTES


@pytest.mark.parametrize(
    "files",
    [
        {"a/1.html": "<div>" * (MAX_HTML_DEPTH + 1) + "deep"},
        {"a/1.html": "</x>" * 500 + "<div>" * (MAX_HTML_DEPTH + 1) + "deep"},
        {"a.jsonl": '{"id": "1", "a": ' + '{"a": ' * 100 + "1" + "}" * 101},
        {"a.jsonl": '{"id": "1", "a": ' + "[" * 990 + "1" + "]" * 990 + "}"},
        {"a.jsonl": '{"id": "1", "a": ' + "[" * 100_000 + "]" * 100_000 + "}"},
        {
            "a.zip": zipped(
                {"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({"e.zip": zipped({"1.html": html()})})})})}
            )
        },
    ],
)
def test_what_is_nested_too_deeply_is_refused(tmp_path, files):
    found = read_files(tmp_path, files | {"z.jsonl": json_lines(GOOD)})
    assert (found.texts, found.reasons) == ([["Kettle"]], {reasons.TOO_DEEP: 1})


def test_nesting_past_libxml2_s_usual_limit_is_read_whole(tmp_path):
    page = f"{'<div>' * 1_000}deep{'</div>' * 1_000}<p>after"
    assert read_files(tmp_path, {"a/1.html": page}).texts == [["deep", "after"]]


def test_long_scripts_and_inline_images_are_no_crowded_tags(tmp_path):
    page = f'<script>{"a, " * 50_000}</script><img alt="{"a " * 50_000}" src="data:,{"a/" * 50_000}"><p>Kettle'
    assert read_files(tmp_path, {"a/1.html": page}).texts == [["Kettle"]]


def test_a_warc_of_nothing_but_headers_is_given_up(tmp_path):
    found = read_files(tmp_path, {"a.warc": b"WARC/1.0\r\nContent-Length: 999999\r\n\r\n" * 5_000})
    assert "reading stopped at offset" in found.skips[-1].detail


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.csv.gz"])
def test_a_feed_of_nothing_is_given_up(tmp_path, name):
    found = read_files(tmp_path, {name: gzip.compress(b"id,title\n" + b"\n" * (200 * MAX_BAD_RUN) + b"1,Kettle\n")})
    assert "the rest was not read" in found.skips[-1].detail


WHOLE_FILES = {
    "a.warc.gz": GOOD_RECORD * 3,
    "a.warc": warc_record(GOOD["url"], gzip.compress(html()), Content_Encoding="gzip") * 3,
    "a.zip": zipped({"a/1.html": html(), "b.jsonl": json_lines(GOOD)}),
    "a.tar": tarred({"a/1.html": html(), "b.zip": zipped({"1.html": html()})})[:2_500],
    "a.tar.bz2": tarred({"a/1.html": html()}, "bz2"),
    "a.tar.xz": tarred({"a/1.html": html()}, "xz"),
    "a.jsonl.zst": zstandard.compress(json_lines(GOOD, GOOD).encode()),
    "a.csv": b'id,title\n1,"Kettle, red"\n2,Pot\n',
    "a.parquet": parquet(pyarrow.table({"id": ["1", "2"], "title": ["Kettle", "Pot"]})),
}


@pytest.mark.parametrize("name", WHOLE_FILES)
def test_no_damage_to_one_file_stops_a_crawl(tmp_path, name):
    random = Random(name)
    files = {}
    for copy in range(150):
        damaged = bytearray(WHOLE_FILES[name])
        place = random.randrange(len(damaged))
        damaged[place : place + random.choice((1, 1, 4, 5_000))] = random.randbytes(random.choice((1, 1, 4)))
        files[f"{copy}/{name}"] = bytes(damaged)
    found = read_files(tmp_path, files | {"last/1.html": html()})
    assert found.names[-1] == "last/1.html"
    assert found.skips
