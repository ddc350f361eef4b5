"""Which wrapper a site gets for each attribute: the one that its labels taught, a guessed one, or none."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from raf.page.model import Page
from raf.wrappers.guess.doubts import MIN_SCORE
from raf.wrappers.guess.segments import MIN_PAGES
from raf.wrappers.guess.site import Guess, Guesser, Steps, guess_site
from raf.wrappers.induction import induce_wrapper
from raf.wrappers.rules import Wrapper, apply_wrapper
from raf.wrappers.text import overlap
from raf.wrappers.trained import Trained

SAMPLE_SIZE = 60
"""Pages of a site that are sorted into templates."""
GUESSED_PAGES = 24
"""Pages of one template that the CRF labels."""
SAME_TEMPLATE = 0.5
"""The overlap of paths above which two pages have one template, whatever optional parts each shows."""
MIN_GUESSES_FITTED = 0.5
"""Guesses that no wrapper can bring under a few rules are scattered over the page, and so are no pattern."""
MIN_SHOWN = 0.6
"""The share of the attributes that a template must show to be about the site's subjects."""
MIN_MATCHED = 0.1
"""A taught wrapper that matches fewer of a template's pages than this was taught on another design."""


class WrapperChoice(NamedTuple):
    wrapper: Wrapper
    note: str
    """Where the wrapper came from, or why there is none."""
    contenders: tuple[Wrapper, ...] = ()
    """Of a guess, for linked pages to check: its wrapper, even if a doubt withholds it, then its runner-up's."""

    @property
    def likeliest(self) -> Wrapper:
        return self.contenders[0] if self.contenders else self.wrapper


def choose_wrappers(
    trained: Trained, site: str, sample: Sequence[Page], steps: Steps | None = None
) -> dict[str, WrapperChoice]:
    taught = trained.taught.get(site)
    if taught is None:
        choices = dict.fromkeys(trained.attributes, WrapperChoice((), "abstained: no template shows most attributes"))
    else:
        choices = {name: _taught_choice(taught.get(name)) for name in trained.attributes}
    open_names = trained.attributes if taught is None else [name for name, wrapper in taught.items() if wrapper]
    known = [choice.wrapper for choice in choices.values()]
    guesses = [
        guess
        for template in _templates(sample)
        for pages in _divided(template, known)
        if any(_matched_share(choices[name].wrapper, pages) < MIN_MATCHED for name in open_names)
        for guess in _guess_by_design(trained.guesser, pages[:GUESSED_PAGES], steps or Steps())
    ]
    shown = [sum(bool(guessed[name].likeliest) for name in open_names) for _, guessed in guesses]
    most = len(open_names) if taught else max(shown, default=0)
    for (pages, guessed), count in zip(guesses, shown, strict=True):
        # A template that shows few of the attributes is a listing or a help page, whose heading is nobody's name.
        for name in open_names if count >= MIN_SHOWN * most else ():
            choices[name] = _extended(choices[name], guessed[name], pages, is_taught=taught is not None)
    return choices


def _taught_choice(wrapper: Wrapper | None) -> WrapperChoice:
    if wrapper is None:
        return WrapperChoice((), "abstained: the site's labelled pages have no label for it")
    return WrapperChoice(wrapper, "labelled" if wrapper else "abstained: no rule fits the site's labels")


def _extended(old: WrapperChoice, new: WrapperChoice, pages: Sequence[Page], is_taught: bool) -> WrapperChoice:
    if not old.likeliest:
        return new
    if not old.wrapper or not new.wrapper or _matched_share(old.wrapper, pages) >= MIN_MATCHED:
        return old
    note = "labelled, and guessed anew where that no longer matches" if is_taught else old.note
    wrapper = tuple(dict.fromkeys(old.wrapper + new.wrapper))
    return WrapperChoice(wrapper, note, () if is_taught else (wrapper, *old.contenders[1:]))


def _templates(sample: Sequence[Page]) -> list[list[Page]]:
    """The sample's pages by template, commonest first, without the odd pages that share theirs with no others."""
    groups: list[tuple[set[str], list[Page]]] = []
    for page in (page for page in sample if page.regions.paths):
        paths = set(page.regions.paths)
        nearest = max(groups, key=lambda group: overlap(group[0], paths), default=None)
        if nearest and (page.is_record or overlap(nearest[0], paths) >= SAME_TEMPLATE):
            nearest[1].append(page)
        else:
            groups.append((paths, [page]))
    templates = sorted((pages for _, pages in groups), key=len, reverse=True)
    return [pages for pages in templates if len(pages) >= MIN_PAGES] or templates


def _divided(pages: Sequence[Page], wrappers: Iterable[Wrapper]) -> list[Sequence[Page]]:
    """Two designs can share most paths, in their menus. Then rules tell them apart: most match only one."""
    matches = [[bool(wrapper[0].value(page.regions)) for page in pages] for wrapper in wrappers if wrapper]
    like_first, unlike = list[Page](), list[Page]()
    for number, page in enumerate(pages):
        differences = sum(match[number] != match[0] for match in matches)
        (unlike if 2 * differences > len(matches) else like_first).append(page)
    return [like_first, unlike] if min(len(like_first), len(unlike)) >= MIN_PAGES else [pages]


def _guess_by_design(
    guesser: Guesser, pages: Sequence[Page], steps: Steps
) -> list[tuple[Sequence[Page], dict[str, WrapperChoice]]]:
    guessed = _guess(guesser, pages, steps)
    parts = _divided(pages, (choice.likeliest for choice in guessed.values()))
    return [(pages, guessed)] if len(parts) == 1 else [(part, _guess(guesser, part, steps)) for part in parts]


def _matched_share(wrapper: Wrapper, pages: Sequence[Page]) -> float:
    return sum(bool(apply_wrapper(wrapper, page.regions)) for page in pages) / len(pages)


def _guess(guesser: Guesser, pages: Sequence[Page], steps: Steps) -> dict[str, WrapperChoice]:
    return {name: _guessed_choice(guess, pages, steps) for name, guess in guess_site(guesser, pages, steps).items()}


def _guessed_choice(guess: Guess, pages: Sequence[Page], steps: Steps) -> WrapperChoice:
    if steps.abstention and guess.score < MIN_SCORE:
        return WrapperChoice(
            (), f"abstained: nothing looks enough like it (score {guess.score:.1f}, needs {MIN_SCORE})"
        )
    wrapper = _induced(guess, pages, steps)
    if not wrapper:
        return WrapperChoice((), "abstained: the guesses do not agree from page to page")
    second = _induced(guess.runner_up, pages, steps) if guess.runner_up else ()
    contenders = (wrapper, second) if second else (wrapper,)
    if guess.doubt:
        return WrapperChoice((), f"abstained: {guess.doubt}", contenders)
    return WrapperChoice(wrapper, f"guessed (score {guess.score:.1f})", contenders)


def _induced(guess: Guess, pages: Sequence[Page], steps: Steps) -> Wrapper:
    guessed = [example.page for example in guess.examples]
    others = [page for page in pages if not any(page is other for other in guessed)]
    wrapper = induce_wrapper(guess.examples, others, min_support=1 if len(pages) < MIN_PAGES else 2)
    return () if wrapper and steps.abstention and _matched_share(wrapper, guessed) < MIN_GUESSES_FITTED else wrapper
