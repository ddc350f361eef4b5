"""Why a guess may be wrong although it scores well enough. A wrong guess is wrong on every page of its site."""

from collections import Counter
from collections.abc import Sequence
from statistics import median, mode
from typing import NamedTuple

import numpy as np

from raf.page.model import Page
from raf.wrappers.guess.crf import Matrix
from raf.wrappers.guess.features import PageFeatures
from raf.wrappers.guess.profiles import Likeness
from raf.wrappers.rules import positions
from raf.wrappers.text import SEPARATORS, squash

MIN_SCORE = -2.5
"""Below this a guess is more often wrong than right."""
TIE_MARGIN = 1.5
"""Two places whose scores are closer than this fit about equally: the odds are below five to one."""
MIN_SCORE_UNDER_STRANGE_LABEL = 0.0
"""Below this, a value under a label that no labelled site has for it is wrong about as often as right."""
MAX_REPEATS = 10
"""A page repeats a value in a few places. The runner-up is sought among this many of the best regions."""


class Place(NamedTuple):
    """Where one page may show an attribute."""

    page: Page
    features: PageFeatures
    region: int
    score: float


def runner_up(best: Place, value: str, scores: Matrix, taken: Sequence[int]) -> Place | None:
    """The best region that is no attribute's first choice, and is neither a part nor a repetition of the value."""
    value = squash(value)
    for region in np.argsort(-scores, kind="stable")[:MAX_REPEATS].tolist():
        other = squash(best.features.value(region))
        if region not in taken and other not in value and value not in other and not _is_listed(best, region):
            return best._replace(region=region, score=float(scores[region]))
    return None


def _is_listed(best: Place, region: int) -> bool:
    """Whether it is the next link in a list of right answers, or repeats its path and label as related items do."""
    page, path = best.features, best.page.regions.paths[region]
    if page.regions.in_link[region] and path == page.regions.paths[best.region]:
        return True
    label = page.label(region)
    return bool(label) and sum(page.label(other) == label for other in positions(page.regions.paths, path)) > 1


def in_one_place(runners_up: Sequence[Place], pages: int) -> list[Place]:
    """Those with the commonest path, if most of the pages have them and they could pass for a guess themselves."""
    paths = [place.page.regions.paths[place.region] for place in runners_up]
    usual = mode(paths or [""])
    places = [place for place, path in zip(runners_up, paths, strict=True) if path == usual]
    return places if 2 * len(places) > pages and median(place.score for place in places) >= MIN_SCORE else []


def find_doubt(best: Sequence[Place], runners_up: Sequence[Place], likeness: Likeness) -> str:
    """In words for the user, or empty if there is none."""
    if not best:
        return ""
    score, label = median(place.score for place in best), _usual_label(best)
    is_close = runners_up and score - median(place.score for place in runners_up) < TIE_MARGIN
    if is_close and not _proofs(best, likeness) - _proofs(runners_up, likeness):
        return f"two places fit about equally, {_described(best)} and {_described(runners_up)}"
    if label and score < MIN_SCORE_UNDER_STRANGE_LABEL and not likeness.is_named_in(label):
        return f"the likeliest place has another name, {label!r}"
    return ""


def _proofs(places: Sequence[Place], likeness: Likeness) -> set[str]:
    """The direct evidence that most of the places have. It settles a tie with places that lack it."""
    counts = Counter(proof for place in places for proof in likeness.proofs(place.features, place.region))
    return {proof for proof, count in counts.items() if 2 * count > len(places)}


def _usual_label(places: Sequence[Place]) -> str:
    labels = Counter(
        page.label(region) if page.is_record or page.is_named(region) else "" for _, page, region, _ in places
    )
    return labels.most_common(1)[0][0].strip(SEPARATORS)


def _described(places: Sequence[Place]) -> str:
    value, label = places[0].features.value(places[0].region)[:40], _usual_label(places)
    return repr(f"{label}: {value}" if label else value)
