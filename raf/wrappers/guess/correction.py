"""Label correction: one template makes all of a site's pages, so aligned nodes have one label."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from raf.wrappers.guess.crf import Matrix
from raf.wrappers.guess.editing import align
from raf.wrappers.guess.segments import Node, Segment

CONTENDER_MARGIN = 5.0
"""A segment whose scores are all this far below the page's best cannot win, and is not worth aligning."""

Tokens = tuple[Hashable, ...]


def vote(scores: Sequence[Matrix], segments: Sequence[list[Segment]], tokens: Sequence[Tokens]) -> list[Matrix]:
    """Gives each node the mean score of the nodes that it aligns with, less a penalty if few pages have one.

    The slides count hard labels. A CRF rarely dares one on an unseen site, so here each page votes with its scores.
    """
    voted = [page - CONTENDER_MARGIN for page in scores]
    for places in _contenders(scores, segments):
        totals: dict[Tokens, Matrix] = {}
        counts: Counter[Tokens] = Counter()
        for page, start, stop in places:
            variant = tokens[page][start:stop]
            totals[variant] = totals.get(variant, 0) + scores[page][start:stop]
            counts[variant] += 1
        means = {variant: _aligned_mean(variant, totals, counts, len(scores)) for variant in totals}
        for page, start, stop in places:
            voted[page][start:stop] = means[tokens[page][start:stop]]
    return voted


def _contenders(scores: Sequence[Matrix], segments: Sequence[list[Segment]]) -> list[list[tuple[int, int, int]]]:
    """The page, start and stop of each copy of the segments that matter."""
    places: defaultdict[tuple[Node, int], list[tuple[int, int, int]]] = defaultdict(list)
    wanted = {}
    for page, page_segments in enumerate(segments):
        floor = scores[page].max(axis=0) - CONTENDER_MARGIN
        seen: Counter[Node] = Counter()
        for opener, start, stop in page_segments:
            seen[opener] += 1
            places[opener, seen[opener]].append((page, start, stop))
            if (scores[page][start:stop] >= floor).any():
                wanted[opener, seen[opener]] = True
    return [places[name] for name in wanted]


def _aligned_mean(variant: Tokens, totals: dict[Tokens, Matrix], counts: Counter[Tokens], pages: int) -> Matrix:
    total, voters = totals[variant].copy(), np.full((len(variant), 1), float(counts[variant]))
    for other in totals:
        if other != variant and (kept := align(variant, other)):
            total[list(kept)] += totals[other][list(kept.values())]
            voters[list(kept)] += counts[other]
    mean: Matrix = total / voters + np.log(voters / pages)
    return mean
