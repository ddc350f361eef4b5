"""The values in JSON text that is not one sound value: too long to hold, cut off, or appended to."""

import re
from collections.abc import Iterator
from typing import IO

from raf.crawl import reasons
from raf.crawl.feeds.wrapped import OTHER_LISTS, PRODUCT_LISTS
from raf.crawl.lenient_json import load_json, load_json_at
from raf.crawl.limits import MAX_PAGE_BYTES, MEBIBYTE, check_page_size
from raf.crawl.reasons import Refused

# A list that is written with one record a line, as Scrapy does, is JSON Lines but for its brackets and commas.
# A second run appends a second list.
AROUND_RECORD = " \t\r\n,\ufeff"
_COMMENT = r"(?://|#|```)[^\r\n]*+"
NO_RECORD = re.compile(rf"(?:[\[\],\s\ufeff]|{_COMMENT})*+")
_LAST_COMMA = re.compile(r",\s*\}\Z")
_BETWEEN_RECORDS = re.compile(rf"(?:[,\s]|{_COMMENT})*+")
_WRAPPED_LIST = [
    re.compile(rf'"(?:{names})"\s*:\s*\[(?=\s*\{{)', re.IGNORECASE) for names in (PRODUCT_LISTS, OTHER_LISTS)
]


class JsonDocument:
    """JSON text of any length, read a value at a time."""

    def __init__(self, text: IO[str]) -> None:
        self._text, self._window, self._at = text, "", 0
        self._fill()

    def next_character(self, passing: re.Pattern[str] = _BETWEEN_RECORDS) -> str:
        while True:
            self._at = _past(passing, self._window, self._at)
            if self._at < len(self._window) or not self._fill():
                return self._window[self._at : self._at + 1]

    def value(self) -> object:
        while True:
            try:
                value, self._at = load_json_at(self._window, self._at)
                return value
            except RecursionError as error:
                raise Refused(reasons.TOO_DEEP) from error
            except ValueError as error:
                check_page_size(len(self._window) - self._at)
                if not self._fill():
                    raise Refused(reasons.DAMAGED, f"not JSON, so the rest was not read: {error.args[0]}") from error

    def enter_list(self) -> bool:
        """Moves into the list of a wrapper that is too large or too damaged to be read whole."""
        found = next(filter(None, (names.search(self._window, self._at) for names in _WRAPPED_LIST)), None)
        self._at = found.end() if found else self._at
        return bool(found)

    def _fill(self) -> bool:
        rest = self._window[self._at :]
        more = self._text.read(min(max(MEBIBYTE, len(rest)), MAX_PAGE_BYTES + 1 - len(rest)))
        self._window, self._at = rest + more, 0
        return bool(more)


def line_values(line: str) -> Iterator[object]:
    """Mostly one. A run that appends to a file with no last line end puts its first record beside the last one."""
    line = line.strip(AROUND_RECORD)
    try:
        yield load_value(line)
    except Refused as refusal:
        line, at = _LAST_COMMA.sub("}", line), 0
        while (at := _past(NO_RECORD, line, at)) < len(line):
            try:
                value, at = load_json_at(line, at)
            except (ValueError, RecursionError):
                raise refusal from None
            if not isinstance(value, dict):
                raise refusal from None
            yield value


def _past(pattern: re.Pattern[str], text: str, start: int) -> int:
    return found.end() if (found := pattern.match(text, start)) else start


def load_value(text: str) -> object:
    try:
        return load_json(text)
    except ValueError as error:
        raise Refused(reasons.BAD_RECORD, f"not JSON: {error}") from error
    except RecursionError as error:
        raise Refused(reasons.TOO_DEEP) from error
