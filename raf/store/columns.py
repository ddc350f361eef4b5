"""Column types that behave alike on SQLite and Postgres, and the encodings of what goes in them."""

import re
from datetime import UTC, datetime
from functools import cache
from hashlib import blake2b
from typing import Any, TypeVar

import msgspec
import zstandard
from sqlalchemy import DateTime, Dialect, Text, TypeDecorator

T = TypeVar("T")

_UNSTORABLE = re.compile("[\0\ud800-\udfff\uffff]")
_ESCAPE = re.compile("\uffff([0-9a-f]{4})")


class AnyText(TypeDecorator[str]):
    """Text that may hold what a database refuses: NULs and lone surrogates. They are stored as U+FFFF and a code."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and escape_text(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value) if value and "\uffff" in value else value


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite would forget a time zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def escape_text(text: str) -> str:
    return text if text.isprintable() else _UNSTORABLE.sub(lambda found: f"\uffff{ord(found[0]):04x}", text)


def fingerprint(*texts: str, size: int = 16) -> bytes:
    """Stands for the texts where they themselves are too long to index."""
    return blake2b("\0\1".join(texts).encode(errors="surrogatepass"), digest_size=size).digest()


def text_hash(*texts: str) -> int:
    """A fingerprint that fits a BIGINT. It finds rows; compare the texts to be sure of one."""
    return int.from_bytes(fingerprint(*texts, size=8), signed=True)


def pack(value: object) -> bytes:
    return zstandard.compress(msgspec.msgpack.encode(value))


def unpack(data: bytes, kind: type[T]) -> T:
    return decode(zstandard.decompress(data), kind)


def decode(data: bytes | msgspec.Raw, kind: type[T]) -> T:
    value: T = _decoder(kind).decode(data)  # type: ignore[arg-type]
    return value


@cache
def _decoder(kind: type) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(kind)
