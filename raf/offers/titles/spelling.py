"""How the crawl spells its codes, and so which part of a code names the model.

`DSC-W370/B`, `DSCW370B` and `DSC W370` all have the prefix `DSC` and the core `W370`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate, pairwise
from sys import intern
from typing import NamedTuple

from raf.offers.titles.codes import TitleCode
from raf.values.tokens import atoms, has_digit, squash

CUT_SHARE = 0.2
"""A code is cut where this share of its sites cut it. One seller's `D800 E` must not make the D800E a D800."""

ATTACHED_SHARE = 0.4
"""A prefix is part of the name if this share of the sites write it as one token with the core."""

LONGEST_SUFFIX = 3
"""A suffix with digits that is longer than this numbers another article, not a colour or a region."""

_LAST_LETTERS = re.compile(r"(?:(?<=\d\d)|(?<=[A-Z]{3}\d))[A-Z]+(?=\+|$)")


class Parts(NamedTuple):
    prefix: str
    core: str

    @property
    def is_distinctive(self) -> bool:
        """Whether the core could name a product by itself."""
        return not self.core.isdigit()


def learn_parts(site_mentions: Iterable[Iterable[TitleCode]]) -> dict[str, Parts]:
    """The parts of every code. Each site has one vote on a code, which its spellings share."""
    spellings: dict[str, dict[TitleCode, float]] = defaultdict(dict)
    for mentions in site_mentions:
        counts = Counter(mentions)
        totals: dict[str, int] = defaultdict(int)
        for mention, count in counts.items():
            totals[mention.value] += count
        for mention, count in counts.items():
            votes = spellings[mention.value]
            votes[mention] = votes.get(mention, 0) + count / totals[mention.value]
    return {value: _parts(value, seen) for value, seen in spellings.items()}


def parts_as_written(mention: TitleCode) -> Parts:
    """The parts of a code that no other title has."""
    return _parts(mention.value, {mention: 1.0})


@lru_cache(maxsize=1 << 14)
def stem(code: str) -> str:
    """A code without its last letters, which often give a colour or a region: `DMCFX37K` is `DMCFX37`."""
    return intern(_LAST_LETTERS.sub("", code))


def split_parts(pieces: list[str]) -> Parts:
    first = next((index for index, piece in enumerate(pieces) if has_digit(piece)), 0)
    end = first + 1
    while end < len(pieces) and _belongs_to_core("".join(pieces[:end]), pieces[end]):
        end += 1
    prefix, core = "".join(pieces[:first]), "".join(pieces[first:end])
    return Parts("", prefix + core) if len(prefix) == 1 else Parts(prefix, core)


def _parts(value: str, votes: dict[TitleCode, float]) -> Parts:
    if all(mention.text == value for mention in votes):
        return Parts("", value)
    sites = sum(votes.values())
    cuts: dict[int, float] = defaultdict(float)
    for mention, vote in votes.items():
        for cut in accumulate(len(squash(atom)) for atom in atoms(mention.text)):
            cuts[cut] += vote
    kept = sorted(cut for cut, vote in cuts.items() if vote >= CUT_SHARE * sites)
    parts = split_parts([value[start:end] for start, end in pairwise([0, *kept])])
    attached = sum(vote for mention, vote in votes.items() if not mention.is_prefix_apart)
    return parts if attached >= ATTACHED_SHARE * sites or parts.core.isdigit() else Parts("", parts.core)


def _belongs_to_core(so_far: str, atom: str) -> bool:
    if so_far.isdigit() or len(so_far) < 3 or sum(map(str.isdigit, so_far)) < 2 <= sum(map(str.isdigit, atom)):
        return True
    return bool(has_digit(atom)) and (len(atom) > LONGEST_SUFFIX or (len(atom) == LONGEST_SUFFIX and atom.isdigit()))
