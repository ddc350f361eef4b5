"""What the matcher found in two offers, in plain words and with their values as printed."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from raf.match.description import Description
from raf.match.single_pairs import Finding, ScoredPair
from raf.match.words import codes_of, latin
from raf.resolve.result import Evidence, PageLink
from raf.resolve.titles_apart import own_words
from raf.values.quantities import find_quantities
from raf.values.tokens import normalise_identifier

KINDS = {"gtin": "barcode", "part": "part number", "model": "model name", "sku": "stock number"}
"""What people call each kind of identifier."""

LEAST_WEIGHT = 0.05
"""A reason that counts for less would be printed as 0.0."""

NOTABLE_WEIGHT = 0.3
REASONS_IN_A_SENTENCE = 2
"""A sentence names so many reasons on each side, of those that count for this much."""

VALUES_SHOWN = 6

_is_measurement = re.compile(r": -?[\d.e+-]+$").search
"""A finding such as `words in common: 0.42`, which tells a reader nothing."""


class Side(NamedTuple):
    link: PageLink
    offer: Description


class Reason(NamedTuple):
    topic: str
    finding: str
    values: tuple[str, str]
    """Of the two offers. Either may be empty."""
    weight: float
    model_weight: float
    """In log-odds, for one product and for one model. Positive speaks for it."""


class Account(NamedTuple):
    """The starting log-odds and the reasons' weights add up to those of the probability."""

    scored: ScoredPair
    reasons: list[Reason]
    """The weightiest first."""

    def strongest(self, sign: int) -> str:
        """What counts most for one product, or with -1 against it. Empty if nothing much does."""
        notable = [reason for reason in self.reasons if sign * reason.weight >= NOTABLE_WEIGHT]
        return " and ".join(f"{reason.topic} ({reason.finding})" for reason in notable[:REASONS_IN_A_SENTENCE])

    def sentence(self) -> str:
        sides = (("for", self.strongest(1)), ("against", self.strongest(-1)))
        clauses = "".join(f" Most {side} it: {reasons}." for side, reasons in sides if reasons)
        return f"The model gives this pair a probability of {self.scored.product.probability:.0%}.{clauses}"


Values = Callable[[Side, Side], Iterable[str]]
"""What the first offer says on a topic."""


class Topic(NamedTuple):
    """Comparisons that a reader would take for one."""

    name: str
    values: Values = lambda _side, _other: ()
    speaks_for: str = ""
    speaks_against: str = ""
    """Without these two, the comparison's own outcome is given."""


def printed_identifiers(link: PageLink, *kinds: str) -> list[str]:
    return list({one.value: one.text for one in link.identifiers if one.kind in kinds}.values())


def _identifiers(kind: str) -> Values:
    return lambda side, _: printed_identifiers(side.link, kind)


def _as_in_title(side: Side, words: str) -> str:
    found = re.search(re.escape(words), side.link.title, re.IGNORECASE)
    return found[0] if found else words


def _codes(side: Side, _other: Side) -> list[str]:
    in_title = (word for word in side.link.title.split() if set(codes_of(latin(word))) & set(side.offer.codes))
    return [*(word.strip(",;()") for word in in_title), *printed_identifiers(side.link, "part", "model")]


def _own_words(side: Side, other: Side) -> list[str]:
    return own_words(side.link.title, other.link.title)


def _numbers(side: Side, _other: Side) -> list[str]:
    return [word for word in side.link.title.split() if word.strip("().,").replace(".", "").isdigit()]


def _amounts(side: Side, _other: Side) -> list[str]:
    printed = [side.link.title[found.start : found.end] for found in find_quantities(side.link.title)]
    return printed or [f"{net.amount:g} {net.unit}" for net in filter(None, [side.offer.net_quantity])]


def _price(side: Side, _other: Side) -> list[str]:
    return [f"{side.offer.price:,.2f} {side.offer.currency}".strip()] if side.offer.price else []


_WORDS = Topic("words in one title only", _own_words, "none that usually matter", "they may mark another product")
_AMOUNT = Topic("amount", _amounts)
_FIELDS = Topic("specifications", speaks_for="alike", speaks_against="not alike enough")
_PRICE = Topic("price", _price, "close enough", "far apart")
_RIVALS = Topic(
    "other candidates", speaks_for="none fits better", speaks_against="another offer fits about as well or better"
)
_SHOPS = Topic("the shops", speaks_for="their ranges overlap", speaks_against="few of their offers match")
_ONE_SHOP = Topic(
    "one shop", speaks_for="it may list a product twice", speaks_against="it seldom lists a product twice"
)

_TOPICS = {
    "barcode": Topic("barcode", _identifiers("gtin")),
    "part number": Topic("part number", _identifiers("part")),
    "model name": Topic("model name", lambda side, _: [_as_in_title(side, side.offer.believed.model_name.strip())]),
    "codes": Topic("codes", _codes, "they fit", "they do not fit"),
    "brand": Topic("brand", lambda side, _: [_as_in_title(side, side.offer.brand)]),
    "community": Topic("the shops' kinds of goods"),
    "title": Topic("titles", speaks_for="much in common", speaks_against="too little in common"),
    **dict.fromkeys(("other words", "name", "longer name", "sibling words", "words that shops keep"), _WORDS),
    "numbers": Topic("numbers", _numbers),
    **dict.fromkeys(("net quantity", "amounts"), _AMOUNT),
    "pack count": Topic("pack count", lambda side, _: [str(side.offer.pack_count or "")]),
    "colour": Topic("colour", lambda side, _: side.offer.colours),
    "size": Topic("size", lambda side, _: [_as_in_title(side, side.offer.size)]),
    **dict.fromkeys(("other fields", "fields that shops agree on"), _FIELDS),
    **dict.fromkeys(("price", "usual price gap"), _PRICE),
    **dict.fromkeys(("rivals", "rival variants", "common partners"), _RIVALS),
    "sites": _SHOPS,
}
"""By the name of the comparison. Any other is a topic of its own."""


def account_for(scored: ScoredPair, one: Side, other: Side) -> Account:
    findings: defaultdict[Topic, list[Finding]] = defaultdict(list)
    for finding in scored.product.findings:
        topic = _TOPICS.get(finding.comparison) or Topic(finding.comparison)
        findings[_ONE_SHOP if topic is _SHOPS and one.link.ref.site == other.link.ref.site else topic].append(finding)
    for_model = {finding.comparison: finding.weight for finding in scored.model.findings}
    reasons = []
    for topic, own in findings.items():
        weight, model_weight = sum(f.weight for f in own), sum(for_model.get(f.comparison, 0) for f in own)
        values = _listed(topic.values(one, other)), _listed(topic.values(other, one))
        if max(abs(weight), abs(model_weight)) >= LEAST_WEIGHT:
            reasons.append(Reason(topic.name, _in_words(topic, own, weight, values), values, weight, model_weight))
    return Account(scored, sorted(reasons, key=lambda reason: -abs(reason.weight)))


def _in_words(topic: Topic, findings: Sequence[Finding], weight: float, values: tuple[str, str]) -> str:
    outcomes = [finding.outcome for finding in findings if finding.outcome]
    if topic.values is _codes and not all(values):
        return "only one has any" if any(values) else "neither has any"
    if not outcomes:
        return "nothing to compare" if topic.speaks_for or any(values) else "neither mentions any"
    if topic.speaks_for:
        return topic.speaks_for if weight > 0 else topic.speaks_against
    return next((one for one in outcomes if not _is_measurement(one)), "alike" if weight > 0 else "not alike enough")


def _listed(values: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(filter(None, values)))
    return ", ".join(distinct[:VALUES_SHOWN]) + ", …" * (len(distinct) > VALUES_SHOWN)


class Ground(NamedTuple):
    """What a link rests on."""

    name: str
    value: str


def ground_of(link: PageLink, evidence: Evidence) -> Ground:
    """Of joining evidence. An identifier is given as this page prints it."""
    if evidence.kind != "identifier":
        names = {"text": "words of the titles", "variant": "shop's list of variants", "decision": "reviewer's decision"}
        return Ground(names.get(evidence.kind, evidence.kind), evidence.value)
    shared = normalise_identifier(evidence.value)
    if found := next((one for one in link.identifiers if one.value == shared), None):
        return Ground(KINDS[found.kind], found.text)
    return Ground(KINDS["gtin" if shared.isdigit() else "model"], evidence.value)


def product_ground(link: PageLink) -> Ground | None:
    """What ties a page to its product. None if it is alone, even if it shares its model with others."""
    joining = (evidence for evidence in link.evidence if evidence.joins and evidence.level == "product")
    best = max(joining, key=lambda one: (one.kind == "decision", one.kind != "text", one.weight), default=None)
    return None if best is None else ground_of(link, best)
