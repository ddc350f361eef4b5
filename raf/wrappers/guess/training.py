"""The training phase: from labelled pages of some sites to a guesser for the others."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from raf.page.model import Page
from raf.wrappers.guess.crf import NOISE, Features, train_crf
from raf.wrappers.guess.features import PageFeatures
from raf.wrappers.guess.profiles import MAX_VALUES, AttributeProfile
from raf.wrappers.guess.segments import MIN_PAGES, Segment, Template
from raf.wrappers.guess.site import Guesser
from raf.wrappers.mentions import Mention
from raf.wrappers.text import squash, words

VIEWS = ((), ("markup", "label"), ("markup", "words"), ("shape", "words"))
"""Each segment is shown several times, without these groups of features.

With a few sites to learn from, one class name or label would explain every example, and the next site has neither.
"""
KEY_WORD_SHARE = 0.9
"""A word in this share of one site's distinct values is a unit or the like, and not content."""


class Labelled(NamedTuple):
    page: Page
    mentions: Mapping[str, list[Mention]]
    """By attribute."""


class TrainingSite(NamedTuple):
    labelled: list[Labelled]
    others: list[Page]
    """Unlabelled pages, which help to tell the template from the content."""


def train_guesser(sites: Sequence[TrainingSite]) -> Guesser:
    names = sorted({name for site in sites for labelled in site.labelled for name in labelled.mentions})
    pages = [page for site in sites for page in _prepared(site)]
    sequences = (sequence for page, mentions in pages for sequence in _sequences(page, mentions, names))
    return Guesser(train_crf(sequences, len(names) + 1), [_profile(name, pages) for name in names], _keeps_names(pages))


def region_labels(mentions: Mapping[str, list[Mention]], names: list[str]) -> dict[int, int]:
    return {i: names.index(name) + 1 for name, found in mentions.items() for m in found for i in range(m.start, m.stop)}


_Prepared = tuple[PageFeatures, Mapping[str, list[Mention]]]


def _prepared(site: TrainingSite) -> Iterator[_Prepared]:
    """Drops the mentions that stand where other pages have none: a related item at the same price, say."""
    template = Template([page.regions for page in (*(labelled.page for labelled in site.labelled), *site.others)])
    pages = [(PageFeatures(page, template), mentions) for page, mentions in site.labelled]

    def place(name: str, page: PageFeatures, mention: Mention) -> tuple[str, ...]:
        path = page.regions.paths[mention.start]
        return name, path, page.label(mention.start) if page.regions.paths.count(path) > 1 else ""

    places = Counter(
        found for page, mentions in pages for found in {place(n, page, m) for n in mentions for m in mentions[n]}
    )
    for page, mentions in pages:
        kept = {}
        for name, found in mentions.items():
            most = max(places[place(name, page, mention)] for mention in found)
            kept[name] = [mention for mention in found if places[place(name, page, mention)] >= 0.7 * most]
        yield page, kept


def _sequences(
    page: PageFeatures, mentions: Mapping[str, list[Mention]], names: list[str]
) -> Iterator[tuple[list[Features], list[int]]]:
    assert page.template
    labels = region_labels(mentions, names)
    segments = page.template.segments(page.regions)
    inside = {index for segment in segments for index in range(segment.start, segment.stop)}
    # A value that all the labelled pages share looks static, and must be learnt all the same.
    segments += [Segment(("", ""), index, index + 1) for index in labels if index not in inside]
    for segment in segments:
        indexes = range(segment.start, segment.stop)
        described = [page.describe(index, segment) for index in indexes]
        for without in VIEWS:
            yield [region.features(without) for region in described], [labels.get(index, NOISE) for index in indexes]


def _profile(name: str, pages: list[_Prepared]) -> AttributeProfile:
    found = [(page, mention) for page, mentions in pages for mention in mentions.get(name, ())]
    values = list(dict.fromkeys(_bare_value(page, mention) for page, mention in found))
    labels = Counter(label for page, mention in found if (label := page.label(mention.start)))
    step = -(-len(values) // MAX_VALUES)
    roles = [
        np.max([page.roles(mention.start) for mention in mentions[name]], axis=0)
        for page, mentions in pages
        if name in mentions
    ]
    return AttributeProfile(
        name,
        values[::step],
        sorted(label for label, count in labels.items() if count > 1),
        _key_words(found),
        np.mean(roles, axis=0).round(2).tolist(),
        _other_labels(name, pages),
    )


def _other_labels(name: str, pages: list[_Prepared]) -> list[str]:
    """The labels that pages with the attribute print before something else."""
    labels: Counter[str] = Counter()
    for page, mentions in pages:
        if name in mentions:
            indexes = range(len(page.regions.texts))
            labels.update({page.label(index) for index in indexes if page.is_record or page.is_named(index)})
    return sorted(label for label, count in labels.items() if label and count >= MIN_PAGES)


def _key_words(found: list[tuple[PageFeatures, Mention]]) -> list[str]:
    by_site: defaultdict[Template | None, set[str]] = defaultdict(set)
    for page, mention in found:
        by_site[page.template].add(_bare_value(page, mention))
    key_words = set()
    for values in by_site.values():
        counts = Counter(word for value in values for word in set(words(value)) if word.isalpha() and len(word) > 1)
        key_words |= {word for word, count in counts.items() if count >= max(2, KEY_WORD_SHARE * len(values))}
    return sorted(key_words)


def _bare_value(page: PageFeatures, mention: Mention) -> str:
    whole = mention.stop - mention.start == 1 and not squash(mention.lead + mention.trail)
    return (page.value(mention.start) if whole else "") or mention.value(page.regions)


def _keeps_names(pages: list[_Prepared]) -> bool:
    kept = [
        not squash(mention.lead)
        for page, mentions in pages
        for found in mentions.values()
        for mention in found
        if page.template and page.template.is_name(page.template.inline_name(page.regions.texts[mention.start]))
    ]
    return len(kept) > 1 and 2 * sum(kept) > len(kept)
