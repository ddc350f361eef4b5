"""Data fusion: one product's pages, to one record."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from raf.catalog.fields import Field
from raf.catalog.quantities import Quantity
from raf.catalog.record import Candidate, Fact, Offer, ProductIdentifier, ProductRecord, Statement
from raf.catalog.schema import Schema
from raf.catalog.trust import Ballot, Trust
from raf.catalog.units import NO_UNIT, Unit
from raf.catalog.values import Value, read_value, words
from raf.catalog.votes import Reading, ballot, read_facets, sort_by_value
from raf.offers.model import Offer as PageOffer
from raf.resolve.result import Identifier, PageLink


def ballots(pages: Sequence[PageOffer], schema: Schema) -> Iterator[Ballot]:
    """The votes on each of a product's facts, from which trust is estimated."""
    for readings in read_facets(pages, schema).values():
        yield tuple(sorted(filter(None, ballot(sort_by_value(readings)))))


def fuse(links: Sequence[PageLink], pages: Sequence[PageOffer], schema: Schema, trust: Trust) -> ProductRecord:
    """`links` and `pages` describe the same pages, in the same order."""
    facts: list[Fact] = []
    statements: list[list[Statement]] = [[] for _ in pages]
    for facet, readings in sorted(read_facets(pages, schema).items()):
        ranked = _ranked(readings, trust)
        for rank, (_, group) in enumerate(ranked):
            for reading in group:
                statements[reading.offer].append(Statement(len(facts), rank == 0, reading.name, reading.text))
        facts.append(Fact(facet.attribute, facet.name, tuple(_candidate(*one, facet.unit) for one in ranked)))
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
    worded = {title: set(words(title)) for title in titles if title}
    counts = Counter(word for title in worded.values() for word in title)

    def rank(title: str) -> tuple[int, int, str]:
        return -sum(2 * counts[word] - len(worded) for word in worded[title]), len(title), title

    return min(worded, key=rank, default="")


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


def _offer(link: PageLink, page: PageOffer, statements: Sequence[Statement], schema: Schema) -> Offer:
    details = tuple(pair for pair in page.specifications if schema[Field(link.ref.site, pair[0])].is_shops_own)
    title = page.title or link.title
    return Offer(link.ref, link.name, link.url, title, page.price_text, page.currency, details, tuple(statements))


def _brand(pages: Sequence[PageOffer], trust: Trust) -> str:
    readings = [
        Reading(page.ref.site, offer, "", page.brand, value)
        for offer, page in enumerate(pages)
        if (value := read_value(page.brand))
    ]
    return _ranked(readings, trust)[0][1][0].value.text if readings else ""


def _ranked(readings: Sequence[Reading], trust: Trust) -> list[tuple[float, list[Reading]]]:
    groups = sort_by_value(readings)
    return sorted(zip(trust.beliefs(ballot(groups)), groups, strict=True), key=lambda ranked: -ranked[0])


def _candidate(belief: float, group: Sequence[Reading], unit: Unit) -> Candidate:
    return Candidate(*_normal_form(group, unit), round(belief, 3), tuple(sorted({reading.offer for reading in group})))


def _normal_form(group: Sequence[Reading], unit: Unit) -> tuple[str, float | None, str, tuple[str, ...]]:
    """The value as text, as a number with its unit, and as a list."""
    value = group[0].value
    if value.answer is not None:
        return value.items[0].text, None, "", ()
    if len(value.items) > 1:
        return value.text, None, "", tuple(item.text for item in value.items)
    if not (quantity := value.quantity):
        return _plain_text(value), None, "", ()
    if quantity.unit == NO_UNIT:  # Kept as printed: it may be a code, with leading zeros.
        return value.items[0].text, quantity.number, "", ()
    if unit == NO_UNIT or unit.base != quantity.unit.base:  # Among resolutions, `4K` is no temperature.
        return _plain_text(value), None, "", ()
    number = _best_number(group, unit)
    return unit.write(number), number, unit.symbol, ()


def _best_number(group: Sequence[Reading], unit: Unit) -> float:
    """As printed in this unit, or else the roundest conversion: 7.47 kg is 7470 g, where 16.47 lb would be 7471."""

    def rank(quantity: Quantity) -> int:
        return 0 if quantity.unit == unit else len(f"{quantity.in_unit(unit):.15g}".replace(".", "").strip("0")) + 1

    quantities = filter(None, (reading.value.quantity for reading in group))
    return min((q for q in quantities if q.unit.base == unit.base and q.unit != NO_UNIT), key=rank).in_unit(unit)


def _plain_text(value: Value) -> str:
    """Some shops print a value twice over."""
    item = value.items[0].text
    return item if value.text.count(item) > 1 else value.text
