"""From the labelled values of some pages of a site, to a wrapper for all its pages."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from raf.page.model import Page, Regions
from raf.wrappers.mentions import Mention
from raf.wrappers.proposals import rules_for
from raf.wrappers.rules import Rule, Wrapper
from raf.wrappers.text import COLONS, has_digit, overlap, squash, words

MAX_TRIED_RULES = 60
"""Only the rules that the most pages propose are tried on all of them."""
MAX_RULES = 5
MIN_RULE_PRECISION = 0.7
"""Guessed labels are noisy, so a rule may contradict some of them."""
SLIP_RATE = 0.05
"""Even a user's labels have slips, which must not put a narrow rule before the one that fits all other pages."""
NAME_MERIT = 0.5
"""A label that is the attribute's name is worth as much as matching this share more of the pages."""
MIN_ROW_EVIDENCE = 5
"""Where the number of rows varies, a rule that counts them must fit so many pages to be more than chance."""
CHANCE_LENGTH = 4
"""A value this short, such as "Yes", is met by chance: a rule must find it in the labelled place."""

# How a rule finds its region, from the sturdiest way to the frailest.
_ALONE, _NAMED, _NEAR_TEXT, _FIRST_ROW, _LATER_ROW = range(5)


class Example(NamedTuple):
    """A page, and each place where it shows the attribute's value. With none, the page is known to lack it."""

    page: Page
    mentions: Sequence[Mention]


class _Trial(NamedTuple):
    """What a rule gave: by index, the examples that it got right and wrong."""

    rule: Rule
    right: frozenset[int]
    wrong: frozenset[int]
    coverage: float
    """The share of the unlabelled pages that it matches."""
    distance: int
    """In regions, from the heading of one page that it got right. A page's own values lie near its heading."""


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
    trials = [_try(rule, examples, values, others) for rule in _proposed_rules(examples, others, min_support)]
    trials = [trial for trial in trials if trusted or _is_precise(len(trial.right), len(trial.wrong))]
    trials.sort(key=lambda trial: _promise(trial, name))
    chosen: list[Rule] = []
    left = frozenset(range(len(examples)))
    while len(chosen) < MAX_RULES and (best := _next_rule(trials, left, min_support, trusted)):
        chosen.append(best.rule)
        left -= best.right | best.wrong
    spares = [t.rule for t in trials if chosen and t.rule not in chosen and _is_spare(t, len(examples))]
    return _with_spares(tuple(chosen), spares, others)


def _next_rule(trials: list[_Trial], left: frozenset[int], min_support: int, trusted: bool) -> _Trial | None:
    """The rule that does most for the examples that no earlier rule matches."""
    counts = ((trial, len(trial.right & left), len(trial.wrong & left)) for trial in trials)
    fit = [
        (t, (trusted and wrong <= SLIP_RATE * right, right - wrong))
        for t, right, wrong in counts
        if right >= min_support and _is_precise(right, wrong)
    ]
    return max(fit, key=lambda found: found[1])[0] if fit else None


def _with_spares(wrapper: Wrapper, spares: Sequence[Rule], pages: Sequence[Page]) -> Wrapper:
    """Adds the spare rules that fill gaps on these pages and, where there is no gap, agree with the wrapper."""
    given = [next(filter(None, (_key(rule.value(p.regions)) for rule in wrapper)), "") for p in pages]
    for rule in spares:
        if all(given) or len(wrapper) >= MAX_RULES:
            break
        pairs = [(old, _key(rule.value(page.regions))) for old, page in zip(given, pages, strict=True)]
        differ = [old != new for old, new in pairs if old and new]
        filled = [page.regions for page, (old, new) in zip(pages, pairs, strict=True) if new and not old]
        agreed = [page.regions for page, (old, new) in zip(pages, pairs, strict=True) if new and old]
        if filled and differ and not any(differ) and not _reads_another_row(rule, filled, agreed):
            wrapper, given = (*wrapper, rule), [old or new for old, new in pairs]
    return wrapper


def _reads_another_row(rule: Rule, filled: list[Regions], agreed: list[Regions]) -> bool:
    """Whether the gaps that a rule fills are missing rows, so that it reads the row beside them.

    The name before what it reads there then stands on the other pages too, but before something else.
    """
    if _frailty(rule) != _NEAR_TEXT:
        return False
    names = {_name_before(rule, regions) for regions in filled} - {_name_before(rule, regions) for regions in agreed}
    return any(text.partition(rule.after or "\n")[0] in names for regions in agreed for text in regions.texts)


def _name_before(rule: Rule, regions: Regions) -> str:
    start = rule.start(regions) or 0
    if rule.after and (name := regions.texts[start].partition(rule.after)[0]):
        return name
    return next(filter(squash, reversed(regions.texts[:start])), "")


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
    coverage = sum(bool(rule.value(page.regions)) for page in others) / (len(others) or 1)
    return _Trial(
        rule, right, frozenset(given) - right, coverage, _distance(rule, examples[min(right, default=0)].page)
    )


def _distance(rule: Rule, page: Page) -> int:
    heading = next((index for index, path in enumerate(page.regions.paths) if "/h1" in path), 0)
    return abs((rule.start(page.regions) or 0) - heading)


def _promise(trial: _Trial, name: str) -> tuple[object, ...]:
    """Of rules that fit equally well: a sturdy one, that matches many pages and bears the attribute's name."""
    rule, frailty = trial.rule, _frailty(trial.rule)
    merit = trial.coverage + NAME_MERIT * (1 if frailty == _ALONE and not rule.before else _likeness(rule, name))
    return max(_NAMED, frailty), -round(merit, 1), frailty, not rule.path, trial.distance, -rule.length, rule


def _likeness(rule: Rule, name: str) -> float:
    return overlap(set(words(name)), set(words(rule.after if squash(rule.after) else rule.label * (rule.offset > 0))))


def _frailty(rule: Rule) -> int:
    """How easily a page that differs a little leads the rule astray."""
    if rule.rank:
        return _LATER_ROW
    if rule.in_record:
        return _ALONE
    # A rule has a label and no path only where nothing but a colon stands between the label and the value.
    if rule.offset == 1 or squash(rule.after) or (rule.label and not rule.path):
        return _NAMED
    if rule.label:
        return _NEAR_TEXT
    return _ALONE if rule.sole else _FIRST_ROW


def _proposed_rules(examples: Sequence[Example], others: Sequence[Page], min_support: int) -> list[Rule]:
    numeric = all(_is_numeric(page.regions, mention) for page, mentions in examples for mention in mentions)
    proposed: Counter[Rule] = Counter()
    for page, mentions in examples:
        proposed.update({rule for mention in mentions for rule in rules_for(page, mention)})
    pages = [page.regions for page in (*(example.page for example in examples), *others)]
    rules = [rule for rule, count in proposed.items() if count >= min_support and _is_credible(rule, count, pages)]
    rules.sort(key=lambda rule: (-proposed[rule], _frailty(rule), rule))
    return [replace(rule, needs_digit=numeric) for rule in rules[:MAX_TRIED_RULES]]


def _is_credible(rule: Rule, support: int, pages: list[Regions]) -> bool:
    """Whether what the rule relies on is the template's doing."""
    if rule.label and support == 1:
        return rule.offset == 1 and (rule.label.endswith(COLONS) or sum(rule.label in p.texts for p in pages) > 1)
    if rule.rank and support < MIN_ROW_EVIDENCE:
        rows = Counter(count for regions in pages if (count := regions.paths.count(rule.path)))
        return max(rows.values()) >= MIN_RULE_PRECISION * rows.total()
    return True


def _is_numeric(regions: Regions, mention: Mention) -> bool:
    value = mention.value(regions)
    return has_digit(regions.texts[mention.start]) and sum(map(str.isalpha, value)) <= 2 * sum(map(str.isdigit, value))
