"""The files in zip and tar archives. Nothing is unpacked to a path that an archive names."""

import posixpath
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Self

from raf.crawl import reasons
from raf.crawl.entry import CrawlEntry
from raf.crawl.reasons import Refused
from raf.crawl.streams import Allowance, forward_only
from raf.crawl.urls import is_host
from raf.text import storable

Member = tuple[CrawlEntry, Callable[[], IO[bytes]]]
"""A file in an archive, and what opens it. It can be opened only until the next member is asked for."""

_HOLDS_PAGES = re.compile(r"^archive/|\.(?:warc|wacz)\b")
"""The other files of a WACZ, such as `pages/pages.jsonl`, only describe these."""


def zip_members(stream: IO[bytes], entry: CrawlEntry, allowance: Allowance) -> Iterator[Member]:
    with _open_zip(stream) as archive:
        is_wacz = _is_wacz(entry, archive)
        for info in archive.infolist()[entry.span.start : entry.span.stop]:
            if not info.filename.endswith(("/", "\\")) and (not is_wacz or _HOLDS_PAGES.search(info.filename)):
                yield _member(entry, info.filename), partial(_open_in_zip, archive, info, allowance)


def zip_member_sizes(stream: IO[bytes]) -> list[int]:
    with _open_zip(stream) as archive:
        return [info.file_size for info in archive.infolist()]


def tar_members(stream: IO[bytes], entry: CrawlEntry) -> Iterator[Member]:
    if entry.span.start:
        stream.seek(entry.span.start)
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_CheckedHeader, ignore_zeros=True) as archive:
        for info in _headers(archive):
            if entry.span.start + info.offset >= entry.span.stop:
                return
            if not info.isdir():
                yield _member(entry, info.name), partial(_open_in_tar, archive, info)


def tar_member_offsets(stream: IO[bytes]) -> Iterator[int]:
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        yield from (info.offset for info in _headers(archive))


def _is_wacz(entry: CrawlEntry, archive: zipfile.ZipFile) -> bool:
    names = archive.namelist()
    has_layout = "datapackage.json" in names and any(name.startswith("archive/") for name in names)
    return has_layout or entry.ending == ".wacz"


def _headers(archive: tarfile.TarFile) -> Iterator[tarfile.TarInfo]:
    while info := archive.next():
        yield info
        vars(archive)["members"].clear()  # tarfile would keep every header in memory.


def _open_zip(stream: IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(stream)
    except (NotImplementedError, ValueError) as error:
        raise Refused(reasons.DAMAGED, str(error)) from error


def _open_in_zip(archive: zipfile.ZipFile, info: zipfile.ZipInfo, allowance: Allowance) -> IO[bytes]:
    if info.flag_bits & 1:
        raise Refused(reasons.UNREADABLE, "it is encrypted")
    # zipfile puts no bound on what one read of the other methods expands to.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refused(reasons.UNREADABLE, "zip it again with the usual method, deflate")
    try:
        return allowance.meter(archive.open(info).read)
    except (NotImplementedError, ValueError) as error:
        raise Refused(reasons.DAMAGED, str(error)) from error


def _open_in_tar(archive: tarfile.TarFile, info: tarfile.TarInfo) -> IO[bytes]:
    content = archive.extractfile(info) if info.isfile() and not info.issparse() else None
    if content is None:
        raise Refused(reasons.NOT_A_PAGE, "a link or a special file")
    return forward_only(content)


def _member(archive: CrawlEntry, path: str) -> CrawlEntry:
    steps = posixpath.normpath("/" + storable(path).replace("\\", "/")).lstrip("/").split("/")
    # `crawl.zip` made from the folder `crawl` gives the pages of that folder, by the same names.
    if archive.is_crawl and len(steps) > 1 and steps[0] == archive.stem and not is_host(steps[0]):
        del steps[0]
    in_site_folder = any(map(is_host, steps[:-1])) or (
        len(steps) > 1 and not archive.folders and not is_host(archive.stem)
    )
    return CrawlEntry(
        name="/".join([*archive.folders, *steps]),
        where=f"{archive.where}/{storable(path)}",
        container=archive.stem,
        wrappers=archive.wrappers + 1,
        full_name="" if archive.is_crawl or in_site_folder else "/".join([archive.page_name, *steps]),
        above=(archive.container, *archive.above),
        server=archive.server,
        shop_query=archive.shop_query,
        column_rules=archive.column_rules,
        shops=archive.shops,
        default_site=archive.default_site,
        owners=archive.owners,
    )


class _CheckedHeader(tarfile.TarInfo):
    """tarfile takes a damaged header for the end of the archive, and says nothing."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Self:
        try:
            return super().frombuf(buf, encoding, errors)
        except tarfile.HeaderError as error:
            if any(buf):
                raise tarfile.ReadError(f"{error}, so the rest of the archive was not read") from error
            raise
