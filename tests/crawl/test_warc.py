import gzip
import zlib
from datetime import UTC, datetime
from random import Random

import brotlicffi
import pytest
import zstandard

from raf.crawl import reasons
from tests.crawl.support import html, read_files, warc_record

URL = "https://www.shop.example/p/1"
both_forms = pytest.mark.parametrize("packed", [False, True], ids=["plain", "gzip"])


def chunked(body):
    pieces = [body[start : start + 10] for start in range(0, len(body), 10)]
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in [*pieces, b""])


def numbered(count, packed):
    texts = [Random(number).randbytes(300).hex() for number in range(count)]
    return [warc_record(f"{URL}?n={number}", html(text), gzip=packed) for number, text in enumerate(texts)]


def numbers(found):
    return [int(name.rpartition("=")[2]) for name in found.names]


@both_forms
def test_a_response_is_named_by_its_url_as_crawled(tmp_path, packed):
    url = f"{URL}?utm_source=mail#top"
    [capture] = read_files(tmp_path, {"crawl-00001": warc_record(url, html(), gzip=packed)}).captures
    assert (capture.name, capture.url, capture.site, capture.key) == (url, url, "shop.example", "shop.example/p/1")
    assert capture.captured == datetime(2026, 3, 4, 5, 6, 7, tzinfo=UTC)


@pytest.mark.parametrize("compress", [gzip.compress, zstandard.compress])
def test_a_warc_may_be_compressed_as_a_whole(tmp_path, compress):
    found = read_files(tmp_path, {"a.warc.gz": compress(b"".join(numbered(30, packed=False)))}, size=10_000)
    assert (numbers(found), found.skips) == (list(range(30)), [])


@pytest.mark.parametrize(
    ("encode", "headers"),
    [
        (chunked, {"Transfer_Encoding": "Chunked"}),
        (gzip.compress, {"Content_Encoding": "gzip"}),
        (lambda body: chunked(gzip.compress(body)), {"Content_Encoding": "GZIP", "Transfer_Encoding": "chunked"}),
        (zlib.compress, {"Content_Encoding": "deflate"}),
        (lambda body: zlib.compress(body, wbits=-15), {"Content_Encoding": "deflate"}),
        (brotlicffi.compress, {"Content_Encoding": "br"}),
        (zstandard.compress, {"Content_Encoding": "zstd"}),
        (lambda body: brotlicffi.compress(gzip.compress(body)), {"Content_Encoding": "gzip, br"}),
        (bytes, {"Content_Encoding": "gzip", "Transfer_Encoding": "chunked"}),
        (bytes, {"Content_Encoding": "utf-8"}),
        (bytes, {"Content_Type": ""}),
    ],
)
def test_bodies_are_decoded(tmp_path, encode, headers):
    text = "Kettle " * 40_000 + "end"
    assert read_files(tmp_path, {"a.warc": warc_record(URL, encode(html(text)), **headers)}).texts == [[text]]


@pytest.mark.parametrize(
    ("coding", "compress"), [("gzip", gzip.compress), ("br", brotlicffi.compress), ("zstd", zstandard.compress)]
)
def test_a_cut_off_body_is_damage(tmp_path, coding, compress):
    body = compress(html(Random(0).randbytes(500).hex()))[:-40]
    found = read_files(tmp_path, {"a.warc": warc_record(URL, body, Content_Encoding=coding)})
    assert (found.names, found.reasons) == ([], {reasons.DAMAGED: 1})


def test_a_charset_may_be_in_the_http_header_alone(tmp_path):
    record = warc_record(URL, "<p>Чай".encode("koi8-r"), Content_Type="text/html; charset=KOI8-R")
    assert read_files(tmp_path, {"a.warc": record}).texts == [["Чай"]]


def test_what_is_no_page_is_counted_by_reason(tmp_path):
    records = [
        warc_record(URL, b"", status="301 Moved Permanently"),
        warc_record(URL, html(), status="404 Not Found"),
        warc_record(URL, html(), status="206 Partial Content"),
        warc_record(URL, b"\x89PNG", Content_Type="image/png"),
        warc_record(URL, b"User-agent: *", Content_Type="text/plain"),
        warc_record(URL, b"", kind="revisit"),
        warc_record(URL, b""),
        warc_record(URL, b"via: a link", kind="metadata"),
        warc_record(URL, html(), kind="resource"),
    ]
    found = read_files(tmp_path, {"a.warc": b"".join(records)})
    assert found.names == [URL]
    assert found.reasons == {"redirect": 1, "HTTP error": 2, "not a page": 2, "revisit": 1, "empty": 1}
    assert all(URL in skip.where for skip in found.skips)


@both_forms
@pytest.mark.parametrize("size", [1 << 20, 4_000])
@pytest.mark.parametrize(
    "damage",
    [
        lambda record: record[: len(record) // 2],
        lambda record: record[:-150],
        lambda record: record[:-200] + record[-100:],
        lambda record: b"\0" * 20 + record[20:],
    ],
    ids=["cut in half", "cut near its end", "bytes missing", "start overwritten"],
)
@pytest.mark.parametrize("place", [0, 4, 9])
def test_records_around_a_damaged_one_are_kept(tmp_path, packed, size, damage, place):
    records = numbered(10, packed)
    records[place] = damage(records[place])
    found = read_files(tmp_path, {"a.warc.gz" if packed else "a.warc": b"".join(records)}, size)
    assert numbers(found) == [number for number in range(10) if number != place]
    [skip] = found.skips
    assert skip.reason == reasons.DAMAGED
    assert skip.where.endswith(f"a.warc{'.gz' * packed} at offset {sum(map(len, records[:place]))}")


@both_forms
@pytest.mark.parametrize("size", [500, 1_777, 9_000])
def test_shards_of_one_file_read_each_record_once(tmp_path, packed, size):
    found = read_files(tmp_path, {"a.warc.gz" if packed else "a.warc": b"".join(numbered(40, packed))}, size)
    assert len(found.shards) > 3
    assert (numbers(found), found.skips) == (list(range(40)), [])


def test_long_urls_and_nul_characters_can_be_stored(tmp_path):
    urls = [f"{URL}?q={'x' * 9_000}{end}" for end in "ab"]
    found = read_files(tmp_path, {"a.warc": b"".join(warc_record(url, html("A\0B")) for url in urls)})
    assert (found.names, found.texts) == (urls, [["A\ufffdB"]] * 2)
    assert len({page.key for page in found.pages}) == 2
    assert all(len(page.key) <= 400 for page in found.pages)
