"""A product's statements, sorted by the fact that they are about and the value that they give."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from raf.catalog.fields import Field
from raf.catalog.relations import AreRivals, contradicts, includes
from raf.catalog.rivals import Rivals
from raf.catalog.schema import Facet, Schema
from raf.catalog.statements import without_other_products
from raf.catalog.trust import Ballot
from raf.catalog.values import AttributeValue, read_value
from raf.offers.model import Offer
from raf.values.units import NO_UNIT

MAX_COMPARED = 30
"""A value is compared with this many commoner ones. A marketplace's thousand stock numbers need no sorting out."""

_has_ambiguous_number = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![.,]?\d)").search


class StatedValue(NamedTuple):
    site: str
    offer: int
    name: str
    text: str
    value: AttributeValue
    rivals: AreRivals = Rivals()


def read_facets(pages: Sequence[Offer], schema: Schema) -> dict[Facet, list[StatedValue]]:
    readings = defaultdict(list)
    for offer, page in enumerate(without_other_products(pages)):
        site = page.ref.site
        for name, text in page.specifications:
            meaning = schema[Field(site, name)]
            if not meaning.is_shops_own and (value := meaning.read(text)):
                readings[meaning.facet].append(StatedValue(site, offer, name, text, value, meaning.rivals))
    return {facet: [_with_confirmed_mark(one, found) for one in found] for facet, found in readings.items()}


def _with_confirmed_mark(reading: StatedValue, readings: Sequence[StatedValue]) -> StatedValue:
    """A site may mix decimal marks. So `3.293 kg` is read as other sites confirm, whatever its own site's habit."""
    if not _has_ambiguous_number(reading.text):
        return reading
    others = [other.value for other in readings[:MAX_COMPARED] if not _has_ambiguous_number(other.text)]
    for value in (reading.value, read_value(reading.text, "."), read_value(reading.text, ",")):
        if value and any(map(value.agrees, others)):
            return reading._replace(value=value)
    return reading


def sort_by_value(readings: Sequence[StatedValue]) -> list[list[StatedValue]]:
    """Groups of readings that support one value. That is not transitive, so each is compared with a group's first."""
    if len(readings) == 1:
        return [list(readings)]
    spellings: defaultdict[AttributeValue, list[StatedValue]] = defaultdict(list)
    for reading in readings:
        spellings[reading.value].append(reading)
    groups: list[list[StatedValue]] = []
    for value in sorted(spellings, key=lambda value: (_is_bare(value), -len(spellings[value]), value.text)):
        if group := next((group for group in groups[:MAX_COMPARED] if group[0].value.agrees(value)), None):
            group += spellings[value]
        else:
            groups.append(spellings[value])
    return _with_restatements(groups)


def is_conflict(chosen: Sequence[StatedValue], other: Sequence[StatedValue], related: Iterable[StatedValue]) -> bool:
    """Whether the other group contradicts the chosen one. `related` are the readings of the facet's whole attribute.

    A page that prints both amounts under two names shows that they are two facts. So a `weight` of 4 kg and one of
    5 kg are no conflict, if some page gives them as the weight without and with the stand.
    """
    first, second = chosen[0].value, other[0].value
    if {reading.offer for reading in other} <= {reading.offer for reading in chosen}:
        return False
    if not contradicts(first, second, chosen[0].rivals):
        return False
    amounts = [reading for reading in related if reading.value.items[0].measures]
    with_first = {one.offer for one in amounts if one.value.agrees(first) and not one.value.agrees(second)}
    return not any(one.offer in with_first and one.value.agrees(second) for one in amounts)


def related_readings(readings: Mapping[Facet, list[StatedValue]], facet: Facet) -> Iterator[StatedValue]:
    for other, of_other in readings.items():
        if other.attribute == facet.attribute:
            yield from of_other


def _with_restatements(groups: list[list[StatedValue]]) -> list[list[StatedValue]]:
    """A value that says more or less than another supports it: `LED backlight` and `LED`."""
    leaders: list[list[StatedValue]] = []
    for group in sorted(groups, key=_precedence):
        value = group[0].value
        if leader := next((one for one in leaders[:MAX_COMPARED] if _restates(one[0].value, value)), None):
            leader += group
        else:
            leaders.append(group)
    return leaders


def _restates(one: AttributeValue, other: AttributeValue) -> bool:
    return includes(one, other) or includes(other, one)


def _precedence(group: Sequence[StatedValue]) -> tuple[bool, int, int, int]:
    """Which wording stands for the rest: a plain amount, else that of the most sites, else the fullest list."""
    value = group[0].value
    is_plain_amount = value.measure is not None and value.measure.unit != NO_UNIT
    is_wordy_list = len(value.items) > 1 and all(item.words for item in value.items)
    sites = len({reading.site for reading in group})
    return not is_plain_amount, -sites, -len(value.items) if is_wordy_list else 0, -len(group)


def ballot(groups: Iterable[Sequence[StatedValue]]) -> Ballot:
    """A site has one vote, however many pages it has. It goes to the value that most of them give."""
    pages = [Counter(reading.site for reading in group) for group in groups]
    choice: dict[str, int] = {}
    for number, counts in enumerate(pages):
        for site, count in counts.items():
            if site not in choice or count > pages[choice[site]][site]:
                choice[site] = number
    return tuple(tuple(sorted(site for site in counts if choice[site] == n)) for n, counts in enumerate(pages))


def _is_bare(value: AttributeValue) -> bool:
    """`24` agrees with both `24 cm` and `24 in`, and must not bring them together."""
    return any(measure.unit == NO_UNIT for item in value.items for measure in item.measures)
