"""Small crawls, written by other code than that which reads them."""

import io
import json
import tarfile
import zipfile
from collections import Counter

import openpyxl
import pyarrow.parquet
from msgspec.structs import replace
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from raf.crawl.model import Capture, Skip
from raf.crawl.read import name_shops, read_shard
from raf.crawl.shards import SHARD_BYTES, plan_shards
from raf.page.parse import parse_capture


class Reading:
    def __init__(self, crawl, size=SHARD_BYTES, columns=()):
        self.shards = name_shops(plan_shards(crawl, size=size, columns=columns))
        entries = [entry for shard in self.shards for entry in read_shard(shard)]
        captures = [entry for entry in entries if isinstance(entry, Capture)]
        self.captures = [replace(capture, where="", feed="") for capture in captures]  # Equal wherever the crawl lies.
        parsed = list(map(parse_capture, captures))
        self.pages = [page for page in parsed if not isinstance(page, Skip)]
        self.skips = [entry for entry in entries + parsed if isinstance(entry, Skip)]
        self.names = [page.name for page in self.pages]
        self.sites = [page.site for page in self.pages]
        self.texts = [page.regions.texts for page in self.pages]
        self.reasons = Counter(skip.reason for skip in self.skips)
        self.roles = [dict(capture.columns) for capture in captures]
        self.fields = [dict(zip(page.regions.paths, page.regions.texts, strict=True)) for page in self.pages]


def read_files(folder, files, size=SHARD_BYTES, columns=()):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return Reading(folder, size, columns)


def html(text="A kettle"):
    return f"<html><body><p>{text}</p></body></html>".encode()


def warc_record(url, body, *, gzip=False, status="200 OK", kind="response", date="2026-03-04T05:06:07Z", **headers):
    fields = {"Content-Type": "text/html"} | {name.replace("_", "-"): value for name, value in headers.items()}
    output = io.BytesIO()
    writer = WARCWriter(output, gzip=gzip)
    http = StatusAndHeaders(status, [field for field in fields.items() if field[1]], protocol="HTTP/1.1")
    record = writer.create_warc_record(
        url,
        kind,
        payload=io.BytesIO(body),
        length=len(body),
        http_headers=None if kind in ("resource", "metadata") else http,
        warc_content_type=fields["Content-Type"] if kind == "resource" else "",
        warc_headers_dict={"WARC-Date": date},
    )
    writer.write_record(record)
    return output.getvalue()


def json_lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def zipped(files):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


def tarred(files, compression=""):
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return output.getvalue()


def workbook(**sheets):
    """A cell may be a pair of its value and its number format."""
    book, output = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for number, row in enumerate(rows, 1):
            for column, cell in enumerate(row, 1):
                value, number_format = cell if isinstance(cell, tuple) else (cell, "General")
                sheet.cell(number, column, value).number_format = number_format
    book.save(output)
    return output.getvalue()


def parquet(table, **options):
    output = io.BytesIO()
    pyarrow.parquet.write_table(table, output, **options)
    return output.getvalue()
