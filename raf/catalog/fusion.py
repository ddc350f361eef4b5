"""Data fusion: one product's pages, to one record."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from raf.catalog.fields import Field
from raf.catalog.record import Fact, ProductIdentifier, ProductRecord, RecordOffer, RivalValue, Statement
from raf.catalog.schema import Facet, Schema
from raf.catalog.trust import Ballot, Trust
from raf.catalog.values import AttributeValue, read_value, words
from raf.catalog.votes import StatedValue, ballot, is_conflict, read_facets, related_readings, sort_by_value
from raf.offers.model import Offer
from raf.resolve.result import Identifier, PageLink
from raf.values.measures import Measure
from raf.values.units import NO_UNIT, Unit


def ballots(pages: Sequence[Offer], schema: Schema) -> Iterator[Ballot]:
    """The votes on each of a product's facts, from which trust is estimated."""
    by_facet = read_facets(pages, schema)
    for facet, readings in by_facet.items():
        groups = sort_by_value(readings)
        commonest = max(groups, key=lambda group: len({reading.site for reading in group}))
        conflicts = [group for group in groups if is_conflict(commonest, group, related_readings(by_facet, facet))]
        yield tuple(sorted(filter(None, ballot([commonest, *conflicts]))))


def fuse(links: Sequence[PageLink], pages: Sequence[Offer], schema: Schema, trust: Trust) -> ProductRecord:
    """`links` and `pages` describe the same pages, in the same order."""
    facts: list[Fact] = []
    statements: list[list[Statement]] = [[] for _ in pages]
    by_facet = read_facets(pages, schema)
    for facet, readings in sorted(by_facet.items()):
        chosen, *rest = _ranked(readings, trust)
        disputing = [chosen]
        others: list[list[StatedValue]] = []
        for group in rest:
            (disputing if is_conflict(chosen, group, related_readings(by_facet, facet)) else others).append(group)
        for groups in (disputing, others):
            for group in groups:
                for one in group:
                    statement = Statement(len(facts), group is chosen, one.name, one.text, is_other=groups is others)
                    statements[one.offer].append(statement)
        facts.append(_fact(facet, disputing, others, trust))
    return ProductRecord(
        id=links[0].product,
        model=links[0].model,
        title=central_title([page.title or link.title for link, page in zip(links, pages, strict=True)]),
        brand=_brand(pages, trust),
        identifiers=global_identifiers(links),
        offers=tuple(_offer(*parts, schema) for parts in zip(links, pages, statements, strict=True)),
        facts=tuple(facts),
    )


def central_title(titles: Sequence[str]) -> str:
    """The title with the most of what the others say and the least else, such as a shop's slogan."""
    if len(titles) == 1:
        return titles[0]
    distinct = set(filter(None, titles))
    whole = [title for title in distinct if not _is_cut_off(title)]
    worded = {title: set(words(title)) for title in whole or distinct}
    counts = Counter(word for title in worded.values() for word in title)

    def rank(title: str) -> tuple[int, int, str]:
        return -sum(2 * counts[word] - len(worded) for word in worded[title]), len(title), title

    return min(worded, key=rank, default="")


def _is_cut_off(title: str) -> bool:
    """The dots may be followed by the shop's name."""
    return "..." in title or "…" in title


def global_identifiers(links: Sequence[PageLink]) -> tuple[ProductIdentifier, ...]:
    """The most widely printed first, each in its commonest spelling."""
    found: defaultdict[str, dict[int, Identifier]] = defaultdict(dict)
    for offer, link in enumerate(links):
        for identifier in link.identifiers:
            if identifier.scope == "global":
                found[identifier.value].setdefault(offer, identifier)
    merged = []
    for value, printed in found.items():
        text, kind = Counter((one.text, one.kind) for one in printed.values()).most_common(1)[0][0]
        merged.append(ProductIdentifier(value, text, kind, tuple(printed)))
    return tuple(sorted(merged, key=lambda identifier: (-len(identifier.offers), identifier.value)))


def _offer(link: PageLink, page: Offer, statements: Sequence[Statement], schema: Schema) -> RecordOffer:
    details = tuple(pair for pair in page.specifications if schema[Field(link.ref.site, pair[0])].is_shops_own)
    title = page.title or link.title
    return RecordOffer(link.ref, link.name, link.url, title, page.price_text, page.currency, details, tuple(statements))


def _brand(pages: Sequence[Offer], trust: Trust) -> str:
    readings = [
        StatedValue(page.ref.site, offer, "", page.brand, value)
        for offer, page in enumerate(pages)
        if (value := read_value(page.brand))
    ]
    return _ranked(readings, trust)[0][0].value.text if readings else ""


def _ranked(readings: Sequence[StatedValue], trust: Trust) -> list[list[StatedValue]]:
    """The readings by value, the likeliest first."""
    groups = sort_by_value(readings)
    if len(groups) == 1:
        return groups
    ranked = sorted(zip(trust.beliefs(ballot(groups)), groups, strict=True), key=lambda pair: -pair[0])
    return [group for _, group in ranked]


def _fact(facet: Facet, disputing: list[list[StatedValue]], others: list[list[StatedValue]], trust: Trust) -> Fact:
    """A value's confidence is weighed against those that contradict it, so each of the `others` stands alone."""

    def candidates(groups: list[list[StatedValue]]) -> Iterator[RivalValue]:
        for confidence, group in zip(trust.confidences(ballot(groups)), groups, strict=True):
            yield _candidate(confidence, group, facet.unit)

    alone = tuple(candidate for group in others for candidate in candidates([group]))
    return Fact(facet.attribute, facet.name, tuple(candidates(disputing)), alone)


def _candidate(belief: float, group: Sequence[StatedValue], unit: Unit) -> RivalValue:
    return RivalValue(*_normal_form(group, unit), round(belief, 3), tuple(sorted({reading.offer for reading in group})))


def _normal_form(group: Sequence[StatedValue], unit: Unit) -> tuple[str, float | None, str, tuple[str, ...]]:
    """The value as text, as a number with its unit, and as a list."""
    value = group[0].value
    if value.answer is not None:
        return value.items[0].text, None, "", ()
    if len(value.items) > 1:
        return value.text, None, "", tuple(item.text for item in value.items)
    if not (measure := value.measure):
        return _plain_text(value), None, "", ()
    if measure.unit == NO_UNIT:  # Kept as printed: it may be a code, with leading zeros.
        return value.items[0].text, measure.number, "", ()
    if unit == NO_UNIT or unit.base != measure.unit.base:  # Among resolutions, `4K` is no temperature.
        return _plain_text(value), None, "", ()
    number = _best_number(group, unit)
    return unit.write(number), number, unit.symbol, ()


def _best_number(group: Sequence[StatedValue], unit: Unit) -> float:
    """As printed in this unit, or else the roundest conversion: 7.47 kg is 7470 g, where 16.47 lb would be 7471."""

    def rank(measure: Measure) -> int:
        return 0 if measure.unit == unit else len(f"{measure.in_unit(unit):.15g}".replace(".", "").strip("0")) + 1

    measures = filter(None, (reading.value.measure for reading in group))
    return min((q for q in measures if q.unit.base == unit.base and q.unit != NO_UNIT), key=rank).in_unit(unit)


def _plain_text(value: AttributeValue) -> str:
    """Some shops print a value twice over."""
    item = value.items[0].text
    return item if value.text.count(item) > 1 else value.text
