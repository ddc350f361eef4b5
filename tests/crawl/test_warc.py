import gzip
import zlib
from datetime import UTC, datetime
from random import Random

import brotlicffi
import pytest
import zstandard

from raf.crawl import reasons
from tests.crawl.support import html, json_lines, read_files, warc_record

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


def raw_record(kind, block, packed=False, **fields):
    fields = {"Type": kind, "Target-URI": URL, "Date": "2026-03-04T05:06:07Z"} | fields
    header = "".join(f"WARC-{name.replace('_', '-')}: {value}\r\n" for name, value in fields.items())
    record = f"WARC/1.1\r\n{header}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"
    return gzip.compress(record) if packed else record


def response(text, status="200 OK"):
    return f"HTTP/1.1 {status}\r\nContent-Type: text/html\r\n\r\n".encode() + html(text)


def segments(packed):
    whole, origin = response("A long kettle"), {"Segment_Origin_ID": "<urn:1>"}
    return [
        raw_record("response", whole[:20], packed, Record_ID="<urn:1>", Segment_Number=1),
        raw_record("continuation", whole[20:65], packed, Segment_Number=2, **origin),
        raw_record("continuation", whole[65:], packed, Segment_Number=3, Segment_Total_Length=len(whole), **origin),
    ]


@both_forms
@pytest.mark.parametrize("size", [100, 1 << 20])
@pytest.mark.parametrize("in_one_file", [True, False])
def test_segments_are_joined_across_shards_and_files(tmp_path, packed, size, in_one_file):
    files = [b"".join(segments(packed))] if in_one_file else segments(packed)
    found = read_files(tmp_path, {f"{n}.warc{'.gz' * packed}": file for n, file in enumerate(files)}, size)
    assert found.texts == [["A long kettle"]]
    assert set(found.reasons) <= reasons.HARMLESS


@pytest.mark.parametrize(
    "records",
    [
        [raw_record("response", response("Price: 49.90")[:-22], Truncated="length")],
        [warc_record(URL, b"<p>Price: 4", Content_Length="500")],
        segments(False)[:2],
    ],
    ids=["marked", "shorter than announced", "a segment is missing"],
)
def test_a_truncated_page_is_counted_and_replaces_no_whole_one(tmp_path, records):
    found = read_files(tmp_path, {"a.warc": b"".join(records)})
    assert (found.names, found.reasons) == ([], {reasons.TRUNCATED: 1})


def test_a_page_that_was_cut_after_its_end_is_whole(tmp_path):
    assert read_files(tmp_path, {"a.warc": raw_record("response", response("Pot"), Truncated="time")}).texts == [
        ["Pot"]
    ]


@both_forms
def test_a_revisit_brings_back_an_older_content_or_that_of_another_url(tmp_path, packed):
    records = [
        raw_record("response", response("9.99"), packed, Record_ID="<urn:1>", Payload_Digest="sha1:A"),
        raw_record("response", response("7.99"), packed, Date="2026-03-05T00:00:00Z"),
        raw_record("revisit", b"", packed, Refers_To="<urn:1>", Date="2026-03-06T00:00:00Z"),
        raw_record("revisit", b"", packed, Refers_To="<urn:1>", Date="2026-03-07T00:00:00Z"),
        raw_record("revisit", b"", packed, Payload_Digest="sha1:A", **{"Target-URI": f"{URL}0"}),
    ]
    found = read_files(tmp_path, {f"a.warc{'.gz' * packed}": b"".join(records)})
    assert (found.names, found.texts) == ([URL] * 3 + [f"{URL}0"], [["9.99"], ["7.99"], ["9.99"], ["9.99"]])
    assert found.captures[2].captured.day == 6
    assert [(skip.reason, skip.status, skip.captured.day) for skip in found.skips] == [(reasons.REVISIT, 304, 7)]


def test_a_page_that_has_gone_is_named_with_its_time(tmp_path):
    files = {
        "a.warc": raw_record("response", response("", "410 Gone")) + raw_record("revisit", response("", "404 No")),
        "b-2026-03-04.jsonl": json_lines({"url": URL, "status": 404, "html": ""}),
    }
    gone = [(skip.site, skip.key, skip.captured.day) for skip in read_files(tmp_path, files).skips if skip.is_gone]
    assert gone == [("shop.example", "shop.example/p/1", 4)] * 3
