"""An inverted index of a result's pages, by identifier and by the words of their titles and URLs."""

import re
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from raf.catalog.values import words
from raf.resolve.result import PageLink
from raf.values.tokens import normalise_identifier

Positions = NDArray[np.uint32]

PAGES_PER_SEGMENT = 100_000
"""The index is built a segment at a time, which bounds its memory."""
INITIALS = 2
"""Terms are stored in blocks by their first letters, and a word of this length also finds what it begins."""
MAX_QUERY_WORDS = 24
_MAX_TEXT = 500
_IDENTIFIER_MARK = "="
_UNSPACED_LETTER = re.compile("([\u3040-\u30ff\u3400-\u9fff])")


class Lookup(NamedTuple):
    term: str
    as_prefix: bool


class TermBlock(Struct, frozen=True, array_like=True):
    terms: list[str]
    """Sorted, so the terms with one prefix stand together, and so do their pages."""
    starts: bytes
    positions: bytes

    def find(self, lookup: Lookup) -> Positions:
        first = bisect_left(self.terms, lookup.term)
        last = bisect_left(self.terms, lookup.term + ("\U0010ffff" if lookup.as_prefix else "\0"))
        starts = np.frombuffer(self.starts, np.uint32)
        return np.frombuffer(self.positions, np.uint32)[starts[first] : starts[last]]


def index_segment(links: Iterable[tuple[int, PageLink]]) -> Iterator[tuple[str, TermBlock]]:
    """Takes pages with their positions, and gives blocks with their initials."""
    pages: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
    for position, link in links:
        terms = {_identifier_term(identifier.value) + _IDENTIFIER_MARK for identifier in link.identifiers}
        for term in terms.union(_terms(link.title), _terms(link.url or link.name), _terms(link.ref.site)):
            pages[term].append(position)
    for initials, group in groupby(sorted(pages), key=lambda term: term[:INITIALS]):
        block = list(group)
        starts = array("I", accumulate((len(pages[term]) for term in block), initial=0))
        yield initials, TermBlock(block, starts.tobytes(), b"".join(pages[term] for term in block))


def readings(query: str) -> list[list[Lookup]]:
    """The ways to read a query, best first. A product matches a reading if its pages have all of its terms."""
    identifier, terms = _identifier_term(normalise_identifier(query[:_MAX_TEXT])), _terms(query)[:MAX_QUERY_WORDS]
    if not terms:
        return []
    return [
        [Lookup(identifier + _IDENTIFIER_MARK, as_prefix=False)],
        [Lookup(term, as_prefix=False) for term in terms],
        [Lookup(identifier, len(identifier) >= INITIALS)],
        [Lookup(term, len(term) >= INITIALS) for term in terms],
    ]


def _terms(text: str) -> list[str]:
    """Chinese and Japanese have no spaces, so each of their letters is a term."""
    text = text[:_MAX_TEXT]
    return words(text if text.isascii() else _UNSPACED_LETTER.sub(r" \1 ", text))


def _identifier_term(value: str) -> str:
    """Without the zeros that pad a GTIN, so that its first digits find it too."""
    return "".join(words(value)).lstrip("0")
