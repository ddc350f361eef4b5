"""Crawled text, made safe for the places where it is written."""

import re

# Control characters, which start escape sequences, and the marks that reorder or break a line.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str, width: int | None = None) -> str:
    """One line that a terminal shows and does not obey, cut to `width` characters if that is given."""
    line = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)
    return line if width is None or len(line) <= width else f"{line[: width - 1]}…"


def storable(text: str) -> str:
    """Text that any database takes. Postgres refuses NUL, and UTF-8 has no lone surrogates."""
    if not text.isascii():
        text = text.encode(errors="backslashreplace").decode()
    return text.replace("\0", "\ufffd")
