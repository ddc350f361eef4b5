"""Stand-ins: the block, maintenance and error pages that a site serves with status 200 in place of a page."""

import re
from collections import defaultdict
from collections.abc import Sequence

from raf.catalog.history.sightings import GONE, UNANSWERED

SHARED_HEADING = 3
"""If this many pages, each with a heading of its own at other times, show one heading, that is not theirs. This works
in any language. The words below are for a site that was caught on a page or two."""

_BLOCKED = re.compile(
    r"captcha|access (?:to this page has been )?denied|just a moment|attention required|(?:not )?a robot|robot check"
    r"|you are (?:a )?human|too many requests|request (?:was )?(?:blocked|rejected|unsuccessful)|unusual traffic"
    r"|pardon our interruption|security check|403 forbidden|service (?:temporarily )?unavailable|bad gateway"
    r"|under maintenance|zugriff verweigert|accès refusé|acceso denegado|accesso negato",
    re.IGNORECASE,
)
_NOT_FOUND = re.compile(
    r"^404\b|error 404|not found|nicht gefunden|introuvable|no encontrad|não encontrad|non trovat|niet gevonden"
    r"|nie znaleziono|не найден",
    re.IGNORECASE,
)


def block_pages(pages: Sequence[int], headings: Sequence[str | None], checksums: Sequence[int]) -> set[int]:
    """The contents that look like block pages with no better capture to go by, as in a site's first crawl.

    They have the usual words, or several pages have the very same text.
    """
    showing: defaultdict[tuple[str, int], set[int]] = defaultdict(set)
    for page, heading, checksum in zip(pages, headings, checksums, strict=True):
        if heading is not None:
            showing[heading, checksum].add(page)
    blocking = {
        (heading, checksum)
        for (heading, checksum), found in showing.items()
        if _BLOCKED.search(heading) or (len(found) >= SHARED_HEADING and not _NOT_FOUND.search(heading))
    }
    return {content for content, shown in enumerate(zip(headings, checksums, strict=True)) if shown in blocking}


def stand_ins(pages: Sequence[int], headings: Sequence[str | None]) -> dict[int, int]:
    """The contents that are stand-ins for a page that has a better one, each with what it means.

    Both arguments have an entry for each content. Its heading is None if it is known to show a product.
    """
    if len(set(pages)) == len(pages):
        return {}
    shown: defaultdict[int, set[str | int]] = defaultdict(set)
    showing: defaultdict[str, set[int]] = defaultdict(set)
    for page, heading in zip(pages, headings, strict=True):
        shown[page].add(page if heading is None else heading)
        if heading is not None:
            showing[heading].add(page)
    has_own = {page for page, all_ in shown.items() if any(isinstance(h, int) or len(showing[h]) == 1 for h in all_)}
    meanings = {}
    for heading, found in showing.items():
        if _NOT_FOUND.search(heading):
            meanings[heading] = GONE
        elif _BLOCKED.search(heading) or len(found & has_own) >= SHARED_HEADING:
            meanings[heading] = UNANSWERED
    has_better = {page for page, all_ in shown.items() if not all_ <= meanings.keys()}
    return {
        content: meanings[heading]
        for content, (page, heading) in enumerate(zip(pages, headings, strict=True))
        if heading in meanings and page in has_better
    }
