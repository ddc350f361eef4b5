"""Example pages as the files of a crawl, and their truth."""

import json
import uuid
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from http import HTTPStatus
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

from raf.errors import RafError
from raf.example.pages import ExamplePage
from raf.tabular.write import write_csv

Form = Literal["folders", "warc.gz", "jsonl", "records"]
"""HTML files in a folder for each site, or a file for each site: a WARC, JSON Lines with HTML, or with fields."""
DEFAULT_DATE = "2026-01-15"


class TruthRow(NamedTuple):
    """A page that shows no single product has its own name for both labels, so that it matches nothing."""

    page: str
    site: str
    product: str
    model: str


def write_crawl(
    folder: Path, pages: Iterable[ExamplePage], form: Form = "warc.gz", date: str = DEFAULT_DATE
) -> list[TruthRow]:
    """Adds the pages to a crawl, in place of any earlier file of the same site. Only a WARC records the date."""
    folder.mkdir(parents=True, exist_ok=True)
    truth: list[TruthRow] = []
    started: set[str] = set()
    for site, of_site in groupby(pages, key=lambda page: page.site):
        kept = _noting(of_site, form, truth)
        if form == "folders":
            _write_files(folder / site, kept)
            continue
        with (folder / f"{site}.{'jsonl' if form == 'records' else form}").open(
            "ab" if site in started else "wb"
        ) as file:
            file.writelines(_warc_record(page, date) if form == "warc.gz" else _json_line(page, form) for page in kept)
        started.add(site)
    return truth


def write_truth(path: Path, truth: Iterable[TruthRow]) -> None:
    write_csv(path, TruthRow._fields, truth)


def page_name(page: ExamplePage, form: Form) -> str:
    """As `links.csv` will have it."""
    return f"{page.site}/{page.path}" if form == "folders" else page.url


def write_once(folder: Path, settings: Mapping[str, int], outputs: Sequence[str], write: Callable[[], None]) -> Path:
    """Leaves a finished example with these settings as it is, and never writes over another's files."""
    note, stated = folder / "example.json", f"{json.dumps(settings)}\n"
    present = [name for name in outputs if (folder / name).exists()]
    if present and not (note.exists() and note.read_text() == stated):
        raise RafError(f"{folder} already holds another {present[0]}. Choose a new folder for the example.")
    if len(present) < len(outputs):
        folder.mkdir(parents=True, exist_ok=True)
        note.write_text(stated)
        write()
    return folder / "crawl"


def _noting(pages: Iterable[ExamplePage], form: Form, truth: list[TruthRow]) -> Iterator[ExamplePage]:
    """The pages that this form can hold. Those that a reader will take are added to the truth."""
    for page in pages:
        if page.status == HTTPStatus.OK and (page.record or form != "records"):
            name = page_name(page, form)
            labels = (page.product.key, page.product.model) if page.product else (name, name)
            truth.append(TruthRow(name, page.site, *labels))
            yield page
        elif form == "warc.gz":
            yield page


def _write_files(folder: Path, pages: Iterable[ExamplePage]) -> None:
    for page in pages:
        path = folder / page.path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(page.html.encode())


def _json_line(page: ExamplePage, form: Form) -> bytes:
    fields = page.record if form == "records" and page.record else {"html": page.html}
    return f"{json.dumps({'url': page.url, **fields}, ensure_ascii=False)}\n".encode()


def _warc_record(page: ExamplePage, date: str) -> bytes:
    status = f"HTTP/1.1 {page.status} {HTTPStatus(page.status).phrase}"
    block = f"{status}\r\nContent-Type: text/html; charset=utf-8\r\n\r\n{page.html}".encode()
    header = (
        f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {page.url}\r\nWARC-Date: {date}T00:00:00Z\r\n"
        f"WARC-Record-ID: <{uuid.uuid5(uuid.NAMESPACE_URL, f'{page.url} {date}').urn}>\r\n"
        f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return zlib.compress(header.encode() + block + b"\r\n\r\n", level=1, wbits=zlib.MAX_WBITS | 16)
