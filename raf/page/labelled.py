"""The values that a page introduces with a label of a known meaning, such as "Brand: Lumo"."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from raf.page.model import Page, Regions
from raf.values.brands import read_brand
from raf.values.labels import LONGEST_LABEL, label_role
from raf.values.roles import Role, field_roles

LONGEST_LINE = 120
"""Of a label and its value. Longer texts are prose."""
LIST_LENGTH = 3
"""This many different values with one label and one path belong to a list of other products."""

BRAND_METAS = ("product:brand", "og:brand")

_COLONS = (":", "：")
_LABEL_END = re.compile(r" ?[:：] ?|(?<=#)(?! ?[:：]) ?|(?<=[^\W\d])\.? (?!#)(?=\S*\d\S*$)")
_NEXT_PAIR = re.compile(r" [|•·] |(?<=\d),? [^\W\d][\w.-]*: ")


class LabelledValue(NamedTuple):
    region: int
    lead: str
    """The label, if it stands in the value's own region."""
    value: str


def labelled_values(regions: Regions) -> dict[Role, list[LabelledValue]]:
    """For each role, in the page's order."""
    texts = regions.texts
    found: defaultdict[tuple[Role, str, str], list[LabelledValue]] = defaultdict(list)
    labels = [(i, label) for i, text in enumerate(texts) if len(text) <= LONGEST_LINE and (label := _label(text))]
    for index, (role, lead) in labels:
        if regions.in_link[index]:
            continue
        if lead != texts[index]:
            found[role, lead, regions.paths[index]].append(
                LabelledValue(index, lead, _own_part(texts[index][len(lead) :]))
            )
        elif (value := _value_after(regions, index)) is not None:
            found[role, lead, regions.paths[index]].append(LabelledValue(value, "", _own_part(texts[value])))
    roles: defaultdict[Role, list[LabelledValue]] = defaultdict(list)
    for (role, _, _), values in found.items():
        if len({labelled.value for labelled in values}) < LIST_LENGTH:
            roles[role] += values
    return {role: sorted(values) for role, values in roles.items()}


def field_values(page: Page) -> dict[Role, list[str]]:
    """The same for a record, whose labels are the names of its fields. The likeliest field comes first."""
    paths, texts = page.regions.paths, page.regions.texts
    roles = field_roles(tuple(paths), page.roles)
    return {role: [texts[paths.index(path)] for path in of_role] for role, of_role in roles.items()}


def declared_brand(page: Page) -> str:
    """From markup, meta tags or a record's field."""
    if page.is_record:
        stated = field_values(page).get(Role.BRAND, [])
    else:
        values = [value for value in page.markup.values if not value.additional]
        stated = [value.text for value in values if value.name == "brand"]
        stated += [meta.content for meta in page.metas if meta.name in BRAND_METAS]
        stated += [value.text for value in values if value.name == "manufacturer"]
    return next(filter(None, map(read_brand, stated)), "")


def stated_brand(page: Page) -> str:
    """The declared brand, or else one that a label introduces."""
    if (brand := declared_brand(page)) or page.is_record:
        return brand
    labelled = labelled_values(page.regions).get(Role.BRAND, [])
    return next(filter(None, (read_brand(found.value) for found in labelled)), "")


@lru_cache(maxsize=1 << 16)
def _label(text: str) -> tuple[Role, str] | None:
    """The role of the label that the text is or starts with, and that label up to the value."""
    end = _LABEL_END.search(text, 0, LONGEST_LINE)
    if end and end.end() < len(text) and end.start() <= LONGEST_LABEL and (role := label_role(text[: end.start()])):
        return role, text[: end.end()]
    role = label_role(text) if len(text) <= LONGEST_LABEL and text.count(" ") < 4 else None
    return (role, text) if role else None


def _own_part(text: str) -> str:
    """Without the next label and value of its line, and without marks for the direction of writing."""
    return _NEXT_PAIR.split(text, maxsplit=1)[0].strip(" :：#\u200e\u200f")


def _value_after(regions: Regions, label: int) -> int | None:
    paths, texts = regions.paths, regions.texts
    value = label + 1 + (texts[label + 1 : label + 2] in ([":"], ["："], ["#"]))
    if value >= len(texts) or len(texts[value]) > LONGEST_LINE or texts[value].endswith(_COLONS):
        return None
    # Over a menu or a drop-down list, the label is followed by several regions of one path.
    is_list = paths[value : value + LIST_LENGTH].count(paths[value]) == LIST_LENGTH
    in_row = paths[label] == paths[value] and regions.forks[label] < regions.forks[value]
    is_label = (found := _label(texts[value])) is not None and found[1] == texts[value]
    return value if (in_row or not is_list) and not is_label else None
