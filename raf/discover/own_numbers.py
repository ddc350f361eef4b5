"""Which of the GTINs and part numbers on a page are those of its own product."""

from collections import Counter
from collections.abc import Iterable, Mapping

from raf.discover.identified import IdentifiedPage

SHORTEST_PART = 5
"""Shorter part numbers meet their like on unrelated products."""

LISTED_PARTS = 3
"""This many part numbers in one place are a list of several products."""


def learn_gtin_aliases(pages: Iterable[IdentifiedPage]) -> dict[str, str]:
    """A UPC and an EAN that two sites both print together name one trade item."""
    pairs = {(page.site, *sorted(gtins)) for page in pages if len(gtins := own_gtins(page, {})) == 2}
    sites = Counter(pair[1:] for pair in pairs)
    confirmed = sorted(pair for pair, count in sites.items() if count > 1)
    uses = Counter(gtin for pair in confirmed for gtin in pair)
    return {second: first for first, second in confirmed if uses[first] == uses[second] == 1}


def own_gtins(page: IdentifiedPage, aliases: Mapping[str, str]) -> tuple[str, ...]:
    return tuple({aliases.get(found.value, found.value): None for found in page.identifiers if found.kind == "gtin"})


def own_parts(page: IdentifiedPage) -> tuple[str, ...]:
    """Without the lists that name many products, and without the model's name where the title gives a variant."""
    parts = [found for found in page.identifiers if found.kind == "part"]
    places, name = [found.extractor for found in parts], page.reading.name
    is_variant = any(code.value.startswith(name) and code.value != name for code in page.reading.codes)
    return tuple(
        found.value
        for found in parts
        if len(found.value) >= SHORTEST_PART and places.count(found.extractor) < LISTED_PARTS
        if not (is_variant and found.value == name)
    )
