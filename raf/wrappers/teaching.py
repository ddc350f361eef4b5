"""From the values that a user labelled, to a trained model."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from raf.errors import RafError
from raf.page.model import Page, PageRef
from raf.wrappers.guess.training import Labelled, TrainingSite, train_guesser
from raf.wrappers.induction import Example, induce_wrapper
from raf.wrappers.mentions import Mention, PageText
from raf.wrappers.rules import Wrapper, apply_wrapper
from raf.wrappers.sampling import sample_order
from raf.wrappers.text import squash
from raf.wrappers.trained import Trained

MAX_CRF_PAGES = 20
"""Of one site. More of the same template teach the CRF little, and would drown the other sites."""
MAX_TAUGHT_PAGES = 200
"""The most labelled pages of one site that its wrappers are learnt from."""
PAGES_PER_SUPPORT = 40
"""Among many labelled pages some are labelled wrongly, so a rule must fit one more page for every so many."""


class Label(NamedTuple):
    page: PageRef
    attribute: str
    value: str
    """Empty says that the page lacks the attribute."""
    where: str = ""


class Teaching(NamedTuple):
    trained: Trained
    not_found: list[Label]
    """Their pages do not show these values."""
    not_learnt: list[Label]
    """Their values were found, but their site's wrapper gives none of the page's labels for that attribute."""


def teach(labels: Sequence[Label], pages: Mapping[PageRef, Page], others: Mapping[str, list[Page]]) -> Teaching:
    """`pages` are the labelled pages, and `others` has some unlabelled pages of their sites."""
    by_site, not_found = locate(labels, pages)
    sites = [
        TrainingSite(shown[:MAX_CRF_PAGES], others.get(site, []))
        for site, labelled in by_site.items()
        if (shown := [Labelled(page, found) for page, mentions in labelled if (found := _present(mentions))])
    ]
    if not sites:
        first = next((label for label in labels if label.value), None)
        example = f", such as {first.value!r} ({first.where})" if first else ""
        raise RafError(f"None of the labelled values is on its page{example}. Give values as the pages print them")
    guesser = train_guesser(sites)
    names = [profile.name for profile in guesser.profiles]
    taught = {site: _wrappers(labelled, others.get(site, []), names) for site, labelled in by_site.items()}
    taught = {site: wrappers for site, wrappers in taught.items() if wrappers}
    return Teaching(Trained("raf-attributes-1", guesser, taught), not_found, _not_learnt(labels, by_site, taught))


def locate(labels: Iterable[Label], pages: Mapping[PageRef, Page]) -> tuple[dict[str, list[Labelled]], list[Label]]:
    """The labelled pages by site, in the order of a sample, and the labels whose values are not on their pages."""
    by_page = defaultdict(list)
    for label in labels:
        by_page[label.page].append(label)
    by_site, not_found = defaultdict(list), []
    for ref in sorted(by_page, key=lambda ref: (ref.site, sample_order(ref.key))):
        text, mentions = PageText(pages[ref].regions), defaultdict[str, set[Mention]](set)
        for label in by_page[ref]:
            found = text.find(label.value) if label.value else []
            if found or not label.value:
                mentions[label.attribute].update(found)
            else:
                not_found.append(label)
        by_site[ref.site].append(Labelled(pages[ref], {name: sorted(mentions[name]) for name in sorted(mentions)}))
    return dict(by_site), not_found


def _present(mentions: Mapping[str, list[Mention]]) -> dict[str, list[Mention]]:
    return {name: found for name, found in mentions.items() if found}


def _wrappers(labelled: list[Labelled], others: list[Page], names: list[str]) -> dict[str, Wrapper]:
    wrappers = {}
    for name in names:
        examples = [Example(page, mentions[name]) for page, mentions in labelled if name in mentions][:MAX_TAUGHT_PAGES]
        if examples:
            support = 1 + len(examples) // PAGES_PER_SUPPORT
            wrappers[name] = induce_wrapper(examples, others, support, trusted=True, name=name)
    return wrappers


def _not_learnt(
    labels: Sequence[Label], by_site: dict[str, list[Labelled]], taught: dict[str, dict[str, Wrapper]]
) -> list[Label]:
    missed = {
        (page.ref, name)
        for site, labelled in by_site.items()
        for page, mentions in labelled
        for name, found in _present(mentions).items()
        if squash(apply_wrapper(taught.get(site, {}).get(name, ()), page.regions))
        not in {squash(mention.value(page.regions)) for mention in found}
    }
    first = {(label.page, label.attribute): label for label in reversed(labels) if label.value}
    return [first[key] for key in sorted(missed)]
