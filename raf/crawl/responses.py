"""The page in a recorded HTTP response, as a browser would get it."""

import io
import re
import zlib
from collections.abc import Callable
from datetime import datetime

import brotlicffi
import zstandard
from warcio.bufferedreaders import ChunkedDataReader
from warcio.statusandheaders import StatusAndHeadersParser

from raf.crawl import reasons
from raf.crawl.captures import check_status, looks_like_html, response_capture
from raf.crawl.limits import MAX_HEADER_BYTES, MAX_PAGE_BYTES, check_page_size, read_page
from raf.crawl.model import Capture
from raf.crawl.reasons import Refused

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_VAGUE_TYPES = ("", "text/plain", "application/octet-stream", "text/xml", "application/xml")
_PAGE_END = re.compile(rb"</(?:body|html)>\s*(?:<!--.{0,1000})?\Z", re.IGNORECASE | re.DOTALL)
_HEADER_PARSER = StatusAndHeadersParser([], verify=False)


def parse_header(block: bytes) -> tuple[str, dict[str, str], int]:
    """The status of the WARC or HTTP header that starts a block, its fields by lower-case name, and its length."""
    stream = io.BytesIO(block[:MAX_HEADER_BYTES])
    header = _HEADER_PARSER.parse(stream)
    if stream.tell() == MAX_HEADER_BYTES:
        raise Refused(reasons.TOO_LARGE, f"a header of more than {MAX_HEADER_BYTES >> 10} KiB")
    return header.get_statuscode(), {name.lower(): value for name, value in header.headers}, stream.tell()


def read_response(url: str, captured: datetime | None, block: bytes, size: int, truncated: str | None) -> Capture:
    """The page in an HTTP response of `size` bytes. Of one past the size limit, `block` holds only the start."""
    status, fields, length = parse_header(block)
    check_status(status)
    content_type = fields.get("content-type", "")
    _check_type(content_type)
    check_page_size(size - length)
    body = block[length:]
    if "chunked" in fields.get("transfer-encoding", "").lower():
        body = ChunkedDataReader(io.BytesIO(body)).read()
    elif truncated is None and "content-encoding" not in fields and _is_short(body, fields.get("content-length", "")):
        truncated = "it is shorter than its Content-Length"
    for coding in reversed(fields.get("content-encoding", "").lower().split(",")):
        body = _decompress(coding.strip(), body)
    return read_resource(url, captured, content_type, body, len(body), truncated)


def read_resource(
    url: str, captured: datetime | None, content_type: str, body: bytes, size: int, truncated: str | None
) -> Capture:
    if _check_type(content_type) in _VAGUE_TYPES and not looks_like_html(body):
        raise Refused(reasons.NOT_A_PAGE, content_type)
    check_page_size(size)
    # A page that ends in the middle of its price must not take the place of a whole one.
    if truncated is not None and not _PAGE_END.search(body):
        raise Refused(reasons.TRUNCATED, f"the crawler did not get all of it: {truncated or 'unspecified'}")
    return response_capture(url, captured, content_type, body)


def _is_short(body: bytes, content_length: str) -> bool:
    return bool(re.fullmatch(r"[0-9]{1,18}", content_length)) and len(body) < int(content_length)


def _check_type(content_type: str) -> str:
    media_type = content_type.replace(",", ";").partition(";")[0].strip().lower()
    if media_type not in _HTML_TYPES + _VAGUE_TYPES:
        raise Refused(reasons.NOT_A_PAGE, media_type)
    return media_type


def _decompress(coding: str, body: bytes) -> bytes:
    if coding in ("compress", "dcb", "dcz"):
        raise Refused(reasons.DAMAGED, f"the content encoding {coding} cannot be read")
    # Some crawlers store the decoded body under the server's own header.
    if coding not in _DECODERS or not body or looks_like_html(body):
        return body
    try:
        body = _DECODERS[coding](body)
    except (EOFError, zlib.error, brotlicffi.error, zstandard.ZstdError) as error:
        raise Refused(reasons.DAMAGED, f"the {coding} body does not decompress: {error}") from error
    check_page_size(len(body))
    return body


def _inflate(body: bytes) -> bytes:
    # Servers send "deflate" both with and without zlib's wrapper.
    wrapped = body.startswith(b"\x1f\x8b") or (body[0] & 0x0F == 8 and int.from_bytes(body[:2]) % 31 == 0)
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32 if wrapped else -zlib.MAX_WBITS)
    return _whole(inflater.decompress(body, MAX_PAGE_BYTES + 1), inflater.eof)


def _unbrotli(body: bytes) -> bytes:
    decoder = brotlicffi.Decompressor()
    return _whole(decoder.process(body, output_buffer_limit=MAX_PAGE_BYTES + 1), decoder.is_finished())


def _unzstd(body: bytes) -> bytes:
    page = read_page(zstandard.ZstdDecompressor().stream_reader(body, read_across_frames=True))
    # The bounded reader is silent about a cut. Now that the size is known to be safe, the other one can tell.
    decoder = zstandard.ZstdDecompressor().decompressobj()
    decoder.decompress(body)
    return _whole(page, decoder.eof)


def _whole(page: bytes, ended: bool) -> bytes:
    check_page_size(len(page))
    if not ended:
        raise EOFError("it is cut off")
    return page


_DECODERS: dict[str, Callable[[bytes], bytes]] = {
    "gzip": _inflate,
    "x-gzip": _inflate,
    "deflate": _inflate,
    "br": _unbrotli,
    "zstd": _unzstd,
}
