"""From the labelled values of some pages of a site, to a wrapper for all its pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from raf.attributes.mentions import Mention
from raf.attributes.rules import Rule, Wrapper, element_end
from raf.attributes.text import COLONS, has_digit, overlap, squash, words
from raf.page.model import Page, Regions

MAX_LABEL_LENGTH = 50
"""Longer text is content, even where several pages share it."""
LABEL_OFFSETS = (1, 2, -1)
"""A label stands before its value, perhaps with a colon between them, or after it, like a unit."""
MAX_CANDIDATES = 60
"""Only the rules that the most pages propose are tried on all of them."""
MAX_RULES = 5
MIN_RULE_PRECISION = 0.7
"""Guessed labels are noisy, so a rule may contradict some of them."""
MAX_CONTRADICTION = 0.1
"""The share of pages on which a spare rule may differ from the rules before it."""
MAX_CUT_LENGTH = 8
"""The most regions in a value that is cut out of longer text. Its XPath has to name each of them."""
CHANCE_LENGTH = 4
"""A value this short, such as "Yes", is met by chance: a rule must find it in the labelled place."""
UNLIMITED = 10_000

# How a rule finds its region, from the sturdiest way to the frailest, and what its word is worth against the others'.
_ALONE, _NAMED, _NEAR_TEXT, _FIRST_ROW, _LATER_ROW = range(5)
_VOTES = (8, 4, 2, 1, 1)

_LAST_DELIMITER = re.compile(r"[^\w\s]+\s*$|\S+\s*$")
_FIRST_DELIMITER = re.compile(r"\s*(?:[^\w\s]+\s?|\S+)")


class Example(NamedTuple):
    """A page, and each place where it shows the attribute's value. With none, the page is known to lack it."""

    page: Page
    mentions: Sequence[Mention]


class _Trial(NamedTuple):
    """What a rule gave: by index the examples it got right and wrong, and its values on the unlabelled pages."""

    rule: Rule
    right: frozenset[int]
    wrong: frozenset[int]
    values: tuple[str, ...]


def induce_wrapper(
    examples: Sequence[Example],
    others: Sequence[Page] = (),
    min_support: int = 1,
    *,
    trusted: bool = False,
    name: str = "",
) -> Wrapper:
    """Covers the examples greedily with rules that each fit `min_support` of them, then adds spare rules.

    `others` are unlabelled pages of the site. They tell a rule that holds from one that fits by chance.
    Only `trusted` labels can teach a rule that is right just where an earlier one fails, such as the regular price
    where there is no sale price. In guessed labels that pattern is the guesser's second choice.
    The attribute's `name` decides between rules that fit equally well, if one's label has a word of it.
    """
    values = [{_key(m.value(e.page.regions)) for m in e.mentions} for e in examples]
    trials = [_try(rule, examples, values, others) for rule in _candidates(examples, min_support)]
    trials = _by_promise([t for t in trials if trusted or _is_precise(len(t.right), len(t.wrong))], name)
    chosen: list[Rule] = []
    left = frozenset(range(len(examples)))
    while trials and len(chosen) < MAX_RULES:
        best = max(trials, key=lambda trial: len(trial.right & left) - len(trial.wrong & left))
        right, wrong = len(best.right & left), len(best.wrong & left)
        if right < min_support or not _is_precise(right, wrong):
            break
        chosen.append(best.rule)
        left -= best.right | best.wrong
    spares = [t.rule for t in trials if chosen and t.rule not in chosen and _is_spare(t, len(examples))]
    return with_spares(tuple(chosen), spares, others)


def with_spares(wrapper: Wrapper, spares: Sequence[Rule], pages: Sequence[Page]) -> Wrapper:
    """Adds the spare rules that fill gaps on these pages and, where there is no gap, agree with the wrapper."""
    given = [next(filter(None, (_key(rule.value(p.regions)) for rule in wrapper)), "") for p in pages]
    for rule in spares:
        if all(given) or len(wrapper) >= MAX_RULES:
            break
        pairs = [(old, _key(rule.value(page.regions))) for old, page in zip(given, pages, strict=True)]
        differ = [old != new for old, new in pairs if old and new]
        if any(new and not old for old, new in pairs) and differ and sum(differ) <= MAX_CONTRADICTION * len(differ):
            wrapper, given = (*wrapper, rule), [old or new for old, new in pairs]
    return wrapper


def _is_precise(right: int, wrong: int) -> bool:
    return right >= MIN_RULE_PRECISION * (right + wrong)


def _is_spare(trial: _Trial, examples: int) -> bool:
    """A rule that counts rows is no spare: where the labelled row is missing, it would read the next one."""
    return not trial.wrong and 2 * len(trial.right) > examples and _frailty(trial.rule) < _FIRST_ROW


def _key(value: str) -> str:
    return squash(value) or value


def _try(rule: Rule, examples: Sequence[Example], values: list[set[str]], others: Sequence[Page]) -> _Trial:
    given = {i: value for i, example in enumerate(examples) if (value := _key(rule.value(example.page.regions)))}
    right = frozenset(
        i
        for i, value in given.items()
        if value in values[i]
        and (
            len(value) > CHANCE_LENGTH
            or rule.start(examples[i].page.regions) in {m.start for m in examples[i].mentions}
        )
    )
    return _Trial(rule, right, frozenset(given) - right, tuple(_key(rule.value(page.regions)) for page in others))


def _by_promise(trials: list[_Trial], name: str) -> list[_Trial]:
    """Of rules that fit equally well, first those that the other well-fitting rules bear out, then the sturdiest."""
    best = max((len(trial.right) - len(trial.wrong) for trial in trials), default=0)
    votes: Counter[tuple[int, str]] = Counter()
    for trial in trials:
        if len(trial.right) - len(trial.wrong) == best:
            weight = _VOTES[_frailty(trial.rule)] * (1 + 100 * _likeness(trial.rule, name))
            votes.update(dict.fromkeys(enumerate(trial.values), round(weight)))
    winners = {index: value for (index, value), _ in reversed(votes.most_common()) if value}

    def promise(trial: _Trial) -> tuple[object, ...]:
        outvoted = sum(bool(value) and value != winners.get(index, value) for index, value in enumerate(trial.values))
        rule = trial.rule
        return outvoted, _frailty(rule), not rule.path, trial.values.count(""), -rule.length, rule

    return sorted(trials, key=promise)


def _likeness(rule: Rule, name: str) -> float:
    return overlap(set(words(name)), set(words(rule.after if squash(rule.after) else rule.label * (rule.offset > 0))))


def _frailty(rule: Rule) -> int:
    """How easily a page that differs a little leads the rule astray."""
    if rule.rank:
        return _LATER_ROW
    if rule.in_record:
        return _ALONE
    if rule.offset == 1 or squash(rule.after):
        return _NAMED
    if rule.label:
        return _NEAR_TEXT
    return _ALONE if rule.sole else _FIRST_ROW


def _candidates(examples: Sequence[Example], min_support: int) -> list[Rule]:
    numeric = all(_is_numeric(page.regions, mention) for page, mentions in examples for mention in mentions)
    proposed: Counter[Rule] = Counter()
    for page, mentions in examples:
        proposed.update({rule for mention in mentions for rule in _rules_for(page, mention)})
    # One page cannot show that the text beside its value is the template's.
    rules = [
        rule
        for rule, count in proposed.items()
        if count >= min_support and (count > 1 or not rule.label or (rule.offset == 1 and rule.label.endswith(COLONS)))
    ]
    rules.sort(key=lambda rule: (-proposed[rule], _frailty(rule), rule))
    return [replace(rule, needs_digit=numeric) for rule in rules[:MAX_CANDIDATES]]


def _is_numeric(regions: Regions, mention: Mention) -> bool:
    value = mention.value(regions)
    return has_digit(regions.texts[mention.start]) and sum(map(str.isalpha, value)) <= 2 * sum(map(str.isdigit, value))


def _rules_for(page: Page, mention: Mention) -> Iterator[Rule]:
    regions = page.regions
    cuts = product(_markers(mention.lead, _LAST_DELIMITER), _markers(mention.trail, _FIRST_DELIMITER))
    for (after, before), (length, reach) in product(cuts, _extents(page, mention)):
        if length == 1 or length <= MAX_CUT_LENGTH or not (after or before):
            for rule in _anchors(page, mention.start, after):
                if (rule := replace(rule, before=before, length=length, reach=reach)).start(regions) == mention.start:
                    yield rule


def _markers(text: str, delimiter: re.Pattern[str]) -> set[str]:
    """The text beside a value may be the template's as a whole, or only in the part next to the value."""
    nearest = delimiter.search(text)
    markers = {text if len(text) <= MAX_LABEL_LENGTH else "", nearest[0] if nearest else ""} - {""}
    return markers or {text}


def _extents(page: Page, mention: Mention) -> Iterator[tuple[int, int]]:
    """The ways to say how far a value runs: for so many regions, or to the end of its element."""
    regions, start, stop = page.regions, mention.start, mention.stop
    if stop - start == 1:
        yield 1, 0
        return
    reach = regions.depths[start] - min(regions.forks[start + 1 : stop])
    yield stop - start, reach
    if element_end(regions, start, reach) == stop:
        yield (MAX_CUT_LENGTH if mention.lead or mention.trail else UNLIMITED), reach


def _anchors(page: Page, start: int, after: str) -> Iterator[Rule]:
    regions, path = page.regions, page.regions.paths[start]
    yield Rule(path, rank=_rank(regions, start, after), after=after, in_record=page.is_record)
    if page.is_record:
        return
    if regions.paths.count(path) == 1:
        yield Rule(path, after=after, sole=True)
    if after.rstrip().endswith(COLONS) and squash(after):
        yield Rule(after=after)
    for offset in LABEL_OFFSETS:
        label = regions.texts[start - offset] if 0 <= start - offset < len(regions.texts) else ""
        if len(label) <= MAX_LABEL_LENGTH and squash(label):
            yield Rule(path, label, offset, after=after)
            if offset == 1 or (offset == 2 and not squash(regions.texts[start - 1])):
                yield Rule("", label, offset, after=after)


def _rank(regions: Regions, start: int, after: str) -> int:
    path = regions.paths[start]
    if not after:
        return regions.paths[:start].count(path)
    return sum(p == path and after in text for p, text in zip(regions.paths[:start], regions.texts, strict=False))
