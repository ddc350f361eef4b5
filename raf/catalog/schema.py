"""Schema alignment: every site's fields, sorted into facets and attributes with no labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from raf.catalog.agreement import Sample, Statements, take_sample
from raf.catalog.attributes import find_attributes
from raf.catalog.facets import find_facets
from raf.catalog.features import Integers
from raf.catalog.fields import Field, LinkedPage, Profile
from raf.catalog.grouping import FieldVectors
from raf.catalog.rivals import Rivals, Said
from raf.catalog.translations import translate_facets
from raf.catalog.values import AttributeValue, read_value
from raf.values.units import NO_UNIT, Unit

_NO_RIVALS = Rivals()


class Facet(NamedTuple):
    attribute: str
    name: str
    unit: Unit
    """The one that most of its fields use. Fused quantities are given in it."""


class Meaning(NamedTuple):
    """What a field stands for, and how to read it."""

    facet: Facet
    is_shops_own: bool
    decimal_mark: str
    dictionary: Mapping[str, AttributeValue]
    rivals: Rivals
    """Those of its facet."""

    def read(self, text: str) -> AttributeValue | None:
        value = read_value(text, self.decimal_mark)
        return value and _translated(value, self.dictionary)


Schema = Mapping[Field, Meaning]


class PackedSchema(Struct, frozen=True):
    """To be stored: what the fields of a facet share stands once."""

    meanings: dict[Field, Meaning]
    rivals: dict[Facet, Rivals]

    @staticmethod
    def of(schema: Schema) -> "PackedSchema":
        meanings = {field: meaning._replace(rivals=_NO_RIVALS) for field, meaning in schema.items()}
        return PackedSchema(meanings, {meaning.facet: meaning.rivals for meaning in schema.values()})

    def unpacked(self) -> Schema:
        return {field: meaning._replace(rivals=self.rivals[meaning.facet]) for field, meaning in self.meanings.items()}


def align(fields: Iterable[Profile], models: Iterable[Iterable[LinkedPage]]) -> Schema:
    """`models` is a sample of the models that several sites describe."""
    profiles = sorted(fields, key=lambda profile: (-profile.pages, profile.field))
    if not profiles:
        return {}
    sample = take_sample(models, profiles)
    vectors, statements = FieldVectors(profiles), Statements(sample)
    facets, dictionaries = translate_facets(profiles, sample, find_facets(profiles, vectors, statements))
    attributes = find_attributes(profiles, vectors.names, statements, facets)
    attribute_names, by_facet = _names(_members(profiles, attributes)), _members(profiles, facets)
    facet_names, units = _names(by_facet), list(map(_usual_unit, by_facet))
    rivals = _rivals(profiles, sample, facets, dictionaries)
    return {
        profile.field: Meaning(
            Facet(attribute_names[attribute], facet_names[facet], units[facet]),
            profile.is_shops_own,
            profile.decimal_mark,
            dictionaries.get(number, {}),
            rivals.get(facet, _NO_RIVALS),
        )
        for number, (profile, facet, attribute) in enumerate(zip(profiles, facets, attributes, strict=True))
    }


def _translated(value: AttributeValue, dictionary: Mapping[str, AttributeValue]) -> AttributeValue:
    return dictionary.get(value.items[0].skeleton, value) if len(value.items) == 1 else value


def _rivals(
    profiles: Sequence[Profile],
    sample: Sample,
    facets: Integers,
    dictionaries: Mapping[int, Mapping[str, AttributeValue]],
) -> dict[int, Rivals]:
    """By facet."""
    values = list(sample.read_values())
    by_facet = np.argsort(facets[sample.fields], kind="stable")
    statements = np.column_stack([facets[sample.fields], sample.fields, sample.products, sample.values])[by_facet]
    return {
        facet: Rivals.learn(
            Said(profiles[field].field.site, product, _translated(value, dictionaries.get(field, {})))
            for _, field, product, number in rows
            if (value := values[number])
        )
        for facet, rows in groupby(map(np.ndarray.tolist, statements), key=lambda row: row[0])
    }


def _members(profiles: Sequence[Profile], groups: Integers) -> list[list[Profile]]:
    members = defaultdict(list)
    for profile, group in zip(profiles, groups.tolist(), strict=True):
        members[group].append(profile)
    return [members[group] for group in range(len(members))]


def _names(groups: Sequence[Sequence[Profile]]) -> list[str]:
    """What most of each group's sites call it. Groups of one name are told apart by their sections, or by a number."""
    usual_names = list(map(_usual_name, groups))
    uses = Counter(usual_names)
    names: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for group, usual in zip(groups, usual_names, strict=True):
        sections = {profile.section.lower() for profile in group}
        if uses[usual] > 1 and len(sections) == 1 and (section := sections.pop()) and not usual.startswith(section):
            usual = f"{section}: {usual}"
        name = usual
        while name in names:
            repeats[usual] += 1
            name = f"{usual} ({repeats[usual] + 1})"
        names[name] = None
    return list(names)


def _usual_name(group: Sequence[Profile]) -> str:
    spellings = Counter(" ".join(profile.field.name.lower().split()).strip(" :") or "?" for profile in group)
    return spellings.most_common(1)[0][0]


def _usual_unit(profiles: Iterable[Profile]) -> Unit:
    units = Counter(profile.unit for profile in profiles if profile.unit != NO_UNIT)
    return units.most_common(1)[0][0] if units else NO_UNIT
