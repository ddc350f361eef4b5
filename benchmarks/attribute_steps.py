"""The rows of the attribute ablation: the plain CRF, and each use of site knowledge added to it in turn."""

from collections.abc import Callable, Mapping, Sequence

from raf.page.model import Page, PageRef
from raf.wrappers.choice import GUESSED_PAGES, SAMPLE_SIZE, choose_wrappers
from raf.wrappers.guess.crf import NOISE, Crf, Features, train_crf
from raf.wrappers.guess.features import PageFeatures
from raf.wrappers.guess.segments import Segment, Template
from raf.wrappers.guess.site import Steps, guess_site
from raf.wrappers.guess.training import region_labels
from raf.wrappers.rules import apply_wrapper
from raf.wrappers.teaching import MAX_CRF_PAGES, Label, locate
from raf.wrappers.trained import Trained

Values = dict[tuple[str, str], str]
"""By page name and attribute."""
Method = Callable[[Trained, Sequence[Page]], Values]


def plain_crf(labels: Sequence[Label], labelled: Mapping[PageRef, Page], pages: Sequence[Page]) -> Values:
    """Each page is one sequence, with the features that need no other page, and Viterbi labels it."""
    by_site, _ = locate(labels, labelled)
    names = sorted({label.attribute for label in labels})
    sequences = []
    for page, mentions in (found for site in by_site.values() for found in site[:MAX_CRF_PAGES]):
        truth = region_labels(mentions, names)
        sequences.append((_whole_page(page), [truth.get(i, NOISE) for i in range(len(page.regions.texts))]))
    crf = train_crf(sequences, len(names) + 1)
    values: Values = {}
    for page in pages:
        _add_viterbi(values, crf, names, page, _whole_page(page), 0)
    return values


def _whole_page(page: Page) -> list[Features]:
    features, whole = PageFeatures(page, None), Segment(("", ""), 0, len(page.regions.texts))
    return [features.describe(index, whole).features() for index in range(whole.stop)]


def _add_viterbi(values: Values, crf: Crf, names: list[str], page: Page, sequence: list[Features], start: int) -> None:
    for index, label in enumerate(crf.viterbi(sequence), start):
        if label != NOISE:
            values.setdefault((page.name, names[label - 1]), page.regions.texts[index])


def _segmented(trained: Trained, pages: Sequence[Page]) -> Values:
    template = Template([page.regions for page in pages[:GUESSED_PAGES]])
    values: Values = {}
    for page in pages:
        features = PageFeatures(page, template)
        for segment in template.segments(page.regions):
            sequence = [features.describe(i, segment).features() for i in range(segment.start, segment.stop)]
            _add_viterbi(values, trained.guesser.crf, trained.attributes, page, sequence, segment.start)
    return values


def _unwrapped(steps: Steps) -> Method:
    """The guesses themselves, for one sample of pages after another."""

    def method(trained: Trained, pages: Sequence[Page]) -> Values:
        return {
            (page.name, name): mentions[0].value(page.regions)
            for first in range(0, len(pages), GUESSED_PAGES)
            for name, guess in guess_site(trained.guesser, pages[first : first + GUESSED_PAGES], steps).items()
            for page, mentions in guess.examples
        }

    return method


def with_steps(steps: Steps) -> Method:
    def method(trained: Trained, pages: Sequence[Page]) -> Values:
        choices = choose_wrappers(trained, pages[0].site, pages[:SAMPLE_SIZE], steps)
        return {(p.name, name): apply_wrapper(v.wrapper, p.regions) for p in pages for name, v in choices.items()}

    return method


_UNIQUE = Steps(profiles=False, correction=False, spans=False, abstention=False, doubts=False)

PER_PAGE: dict[str, Method] = {
    "+ static nodes, segments, site features": _segmented,
    "+ uniqueness": _unwrapped(_UNIQUE),
    "+ attribute profiles": _unwrapped(_UNIQUE._replace(profiles=True)),
    "+ alignment and vote": _unwrapped(Steps(spans=False, abstention=False, doubts=False)),
    "+ spanning attributes": _unwrapped(Steps(abstention=False, doubts=False)),
}
"""These run the CRF on every page."""

WRAPPED: dict[str, Method] = {
    "+ wrapper": with_steps(Steps(abstention=False, doubts=False)),
    "+ abstention (the default)": with_steps(Steps()),
    "Default + proximity": with_steps(Steps(proximity=True)),
    "Default + missing static nodes": with_steps(Steps(missing_static=True)),
}
