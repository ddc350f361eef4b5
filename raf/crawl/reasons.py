"""Why an entry of a crawl gives no page. Skips are counted by these phrases."""

from raf.crawl.model import Skip
from raf.text import storable

NOT_A_PAGE = "not a page"
REDIRECT = "redirect"
HTTP_ERROR = "HTTP error"
REVISIT = "revisit"

EMPTY = "empty"
UNFINISHED = "unfinished file"
UNREADABLE = "unreadable file"
UNREAD_FEED = "feed not read"
TRUNCATED = "truncated"
DAMAGED = "damaged"
BAD_RECORD = "bad record"
ROUNDED = "numbers rounded by a spreadsheet"
TOO_LARGE = "too large"
TOO_DEEP = "nested too deeply"

HARMLESS = frozenset({NOT_A_PAGE, REDIRECT, HTTP_ERROR, REVISIT})
"""Every crawl has these. The other reasons mean that a page may have been lost."""


class Refused(Exception):
    """The entry in hand gives no page. Whoever knows where it lies reports it, and goes on with the next."""

    def __init__(self, reason: str, detail: str = "", status: int = 0) -> None:
        super().__init__(reason, detail, status)
        self.reason = reason
        self.detail = detail
        self.status = status

    def at(self, where: str) -> Skip:
        return Skip(self.reason, storable(where), storable(self.detail), status=self.status)
