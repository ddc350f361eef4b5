"""A product's statements, sorted by the fact that they are about and the value that they give."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from raf.catalog.fields import Field
from raf.catalog.schema import Facet, Schema
from raf.catalog.trust import Ballot
from raf.catalog.units import NO_UNIT
from raf.catalog.values import Value
from raf.offers.model import Offer

MAX_RIVALS = 30
"""A value is compared with this many commoner ones. A marketplace's thousand stock numbers need no sorting out."""


class Reading(NamedTuple):
    site: str
    offer: int
    name: str
    text: str
    value: Value


def read_facets(pages: Sequence[Offer], schema: Schema) -> dict[Facet, list[Reading]]:
    readings = defaultdict(list)
    for offer, page in enumerate(pages):
        site = page.ref.site
        for name, text in page.specifications:
            meaning = schema[Field(site, name)]
            if not meaning.is_shops_own and (value := meaning.read(text)):
                readings[meaning.facet].append(Reading(site, offer, name, text, value))
    return readings


def sort_by_value(readings: Sequence[Reading]) -> list[list[Reading]]:
    """Groups of readings that agree. Agreement is not transitive, so each is compared with a group's first."""
    if len(readings) == 1:
        return [list(readings)]
    spellings: defaultdict[Value, list[Reading]] = defaultdict(list)
    for reading in readings:
        spellings[reading.value].append(reading)
    groups: list[list[Reading]] = []
    for value in sorted(spellings, key=lambda value: (_is_bare(value), -len(spellings[value]), value.text)):
        if group := next((group for group in groups[:MAX_RIVALS] if group[0].value.agrees(value)), None):
            group += spellings[value]
        else:
            groups.append(spellings[value])
    return groups


def ballot(groups: Iterable[Sequence[Reading]]) -> Ballot:
    """A site has one vote, however many pages it has. It goes to the value that most of them give."""
    pages = [Counter(reading.site for reading in group) for group in groups]
    choice: dict[str, int] = {}
    for number, counts in enumerate(pages):
        for site, count in counts.items():
            if site not in choice or count > pages[choice[site]][site]:
                choice[site] = number
    return tuple(tuple(sorted(site for site in counts if choice[site] == n)) for n, counts in enumerate(pages))


def _is_bare(value: Value) -> bool:
    """`24` agrees with both `24 cm` and `24 in`, and must not bring them together."""
    return any(quantity.unit == NO_UNIT for item in value.items for quantity in item.quantities)
