"""The labelling phase: from a sample of one site's pages to a label for each attribute on each of them."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from raf.page.model import Page
from raf.wrappers.guess.correction import Tokens, vote
from raf.wrappers.guess.crf import Crf, Matrix
from raf.wrappers.guess.doubts import Place, find_doubt, in_one_place, runner_up
from raf.wrappers.guess.extents import choose_spans, without_template_word
from raf.wrappers.guess.features import PageFeatures
from raf.wrappers.guess.profiles import AttributeProfile, Likeness
from raf.wrappers.guess.segments import Segment, Template, restore_static_nodes
from raf.wrappers.guess.selection import favour_proximity, select_unique
from raf.wrappers.induction import Example
from raf.wrappers.mentions import Mention, whole_regions
from raf.wrappers.rules import positions

IMPOSSIBLE = -30.0
HOPELESS = -11.0
"""No profile could lift a region that the CRF scores below this, so it is spared the comparison."""
PAGE_MARGIN = 1.5
"""A page whose best place scores this far below the other pages' lacks the attribute."""


class Steps(NamedTuple):
    """The uses of site knowledge that can be switched off, to measure what each adds."""

    profiles: bool = True
    proximity: bool = False
    correction: bool = True
    missing_static: bool = False
    spans: bool = True
    abstention: bool = True
    doubts: bool = True


class Guesser(Struct, frozen=True):
    crf: Crf
    profiles: list[AttributeProfile]
    """In the order of the CRF's labels."""
    keeps_names: bool = False
    """Whether the user's labels include the `Name:` where a region reads `Name: value`."""


class Guess(NamedTuple):
    examples: list[Example]
    """The sampled pages on which the attribute seems to be."""
    score: float
    """The typical score of those places: about the logarithm of a probability."""
    runner_up: "Guess | None" = None
    """The next best places that hold another value."""
    doubt: str = ""
    """Why it should not be believed without a check, if there is a reason."""


def guess_site(guesser: Guesser, pages: Sequence[Page], steps: Steps) -> dict[str, Guess]:
    template = Template([page.regions for page in pages])
    features = [PageFeatures(page, template) for page in pages]
    segments = [template.segments(page.regions) for page in pages]
    if steps.missing_static:
        segments = restore_static_nodes([page.regions for page in pages], segments)
    likenesses = [Likeness(profile) for profile in guesser.profiles]
    scores = [
        _scores(guesser.crf, page, page_segments, likenesses if steps.profiles else [])
        for page, page_segments in zip(features, segments, strict=True)
    ]
    if steps.proximity:
        scores = [favour_proximity(page) for page in scores]
    if steps.correction:
        scores = vote(scores, segments, [_tokens(page) for page in features])
    picks = [select_unique(page) for page in scores]
    guesses = {}
    for column, (profile, likeness) in enumerate(zip(guesser.profiles, likenesses, strict=True)):
        found = [float(page[pick[column], column]) for page, pick in zip(scores, picks, strict=True)]
        floor = np.quantile(found, 0.75) - PAGE_MARGIN if steps.abstention else IMPOSSIBLE / 2
        kept = [number for number, score in enumerate(found) if score >= floor]
        best = [Place(pages[number], features[number], picks[number][column], found[number]) for number in kept]
        guess = _guess_at(best, guesser, likeness, steps)
        runners_up = [
            second
            for number, place, (page, mentions) in zip(kept, best, guess.examples, strict=True)
            if (second := runner_up(place, mentions[0].value(page.regions), scores[number][:, column], picks[number]))
        ]
        if steps.doubts:
            runners_up = in_one_place(runners_up, len(best))
            second_guess = _guess_at(runners_up, guesser, likeness, steps) if runners_up else None
            guess = guess._replace(runner_up=second_guess, doubt=find_doubt(best, runners_up, likeness))
        guesses[profile.name] = guess
    return guesses


def _guess_at(places: Sequence[Place], guesser: Guesser, likeness: Likeness, steps: Steps) -> Guess:
    if not places:
        return Guess([], IMPOSSIBLE)
    bare = without_template_word([(place.features, place.region) for place in places])
    spans = choose_spans(bare, likeness) if steps.spans else [(index, index + 1) for _, index in bare]
    examples = [
        Example(place.page, _mentions(place.features, *span, guesser.keeps_names))
        for place, span in zip(places, spans, strict=True)
    ]
    return Guess(examples, median(place.score for place in places))


def _scores(crf: Crf, page: PageFeatures, segments: list[Segment], likenesses: list[Likeness]) -> Matrix:
    """For each region and attribute, the logarithm of the CRF's marginal, adjusted by the attribute's profile."""
    scores = np.full((len(page.regions.texts), len(crf.transitions) - 1), IMPOSSIBLE)
    for segment in segments:
        sequence = [page.describe(index, segment).features() for index in range(segment.start, segment.stop)]
        scores[segment.start : segment.stop] = np.log(crf.marginals(sequence)[:, 1:] + 1e-12)
    for index in np.flatnonzero(scores.max(axis=1) > HOPELESS).tolist() if likenesses else ():
        scores[index] += [likeness.adjustment(page, index) for likeness in likenesses]
    scores[[not page.value(index) for index in range(len(scores))]] = IMPOSSIBLE
    return scores


def _tokens(page: PageFeatures) -> Tokens:
    return tuple((path, page.label(i) if page.is_named(i) else "") for i, path in enumerate(page.regions.paths))


def _mentions(page: PageFeatures, start: int, stop: int, keeps_names: bool) -> list[Mention]:
    """A page repeats its subject's name. The wrapper may read it wherever it is easiest to find."""
    text = page.regions.texts[start]
    if stop == start + 1 and page.roles(start)[0]:
        return [whole_regions(page.regions, index, index + 1) for index in positions(page.regions.texts, text)]
    mention = whole_regions(page.regions, start, stop)
    name = page.template.inline_name(text) if page.template and not keeps_names else ""
    return [mention._replace(lead=name) if name else mention]
